// Written by fit.py. Each list starts at the constant term.

// exp(x) - 1 = x + x^2 P(x), within 1.3e-08
#define EXP_32 \
  0x1.fffffep-2f, 0x1.5554b0p-3f, 0x1.555676p-5f, 0x1.122816p-7f, 0x1.6bebd2p-10f

// exp(x) - 1 = x + x^2 P(x), within 1.8e-17
#define EXP_64 \
  0x1.0000000000005p-1, 0x1.5555555555539p-3, 0x1.5555555552245p-5, 0x1.1111111119073p-7, \
  0x1.6c16c17efbb53p-10, 0x1.a01a0174f1abep-13, 0x1.a019a7084a986p-16, 0x1.71de87fb243b1p-19, \
  0x1.28a24c029d586p-22, 0x1.ae6c5ba2c3d7ap-26

// 2^x = 1 + x P(x), within 2.0e-09
#define EXP2_32 \
  0x1.62e430p-1f, 0x1.ebfbdcp-3f, 0x1.c6aee6p-5f, 0x1.3b2d52p-7f, 0x1.5f400cp-10f, 0x1.41fa8ep-13f

// 2^x = 1 + x P(x), within 3.5e-18
#define EXP2_64 \
  0x1.62e42fefa39efp-1, 0x1.ebfbdff82c5a5p-3, 0x1.c6b08d7049fe4p-5, 0x1.3b2ab6fb9ffe0p-7, \
  0x1.5d87fe78cde5cp-10, 0x1.4309130f1d224p-13, 0x1.ffcbfba80a531p-17, 0x1.62bfc6e50d3e5p-20, \
  0x1.b5267e453ffd6p-24, 0x1.e61ca129859b3p-28, 0x1.e79c0929052e8p-32

// 10^x = 1 + x P(x), within 2.0e-09
#define EXP10_32 \
  0x1.26bb1cp+1f, 0x1.53524ap+1f, 0x1.046f66p+1f, 0x1.2bd9dcp+0f, 0x1.1585aep-1f, 0x1.a68a6ep-3f

// 10^x = 1 + x P(x), within 3.5e-18
#define EXP10_64 \
  0x1.26bb1bbb55516p+1, 0x1.53524c73cea78p+1, 0x1.0470591de2c27p+1, 0x1.2bd7609fd4e00p+0, \
  0x1.1429ffd1f4026p-1, 0x1.a7ed70a243660p-3, 0x1.16e4df630517fp-4, 0x1.41165db52bf18p-6, \
  0x1.4898b5b07063cp-8, 0x1.2f753d88144a4p-10, 0x1.f995ee9e6bf5fp-13

// sinh(x) = x + x^3 P(x^2), within 2.4e-08
#define SINH_32 \
  0x1.555598p-3f, 0x1.10f77cp-7f, 0x1.ab3c5ep-13f

// sinh(x) = x + x^3 P(x^2), within 8.6e-20
#define SINH_64 \
  0x1.5555555555556p-3, 0x1.11111111110a6p-7, 0x1.a01a01a02898bp-13, 0x1.71de3a465bf92p-19, \
  0x1.ae64671a6ecf2p-26, 0x1.611a565e3b6aap-33, 0x1.b4c7478970da3p-41

// log(1 + x) = x + x^2 P(x), within 3.0e-08
#define LOG_32 \
  -0x1.fffffap-2f, 0x1.5556f4p-2f, -0x1.000498p-2f, 0x1.98d2c0p-3f, -0x1.535d58p-3f, \
  0x1.31855cp-3f, -0x1.2503b2p-3f, 0x1.65c426p-4f

// 2 atanh(x) = 2 x + x^3 P(x^2), within 1.2e-18
#define LOG_64 \
  0x1.5555555555592p-1, 0x1.999999997fef4p-2, 0x1.24924941e0154p-2, 0x1.c71c5216da12ep-3, \
  0x1.74663c36e6d9bp-3, 0x1.39a1fe7035f4fp-3, 0x1.2f02c9a9b0373p-3

// 2 atanh(x) / log(2) = 2 x / log(2) + x^3 P(x^2), within 8.0e-10
#define POW_32 \
  0x1.ec70d2p-1f, 0x1.274c5ep-1f, 0x1.b94a04p-2f

// 2 atanh(x) / log(2) = 2 (x + x^3 / 3) / log(2) + x^5 P(x^2), within 1.1e-20
#define POW_64 \
  0x1.2776c50ef9d22p-1, 0x1.a61762a759e84p-2, 0x1.484b1421539d5p-2, 0x1.0c9a63ee53656p-2, \
  0x1.c69f83ac2183ap-3, 0x1.87b18410f3cd7p-3, 0x1.85e221b4c5520p-3

// 1 / cbrt(1 + x) = P(x), within 3.8e-05
#define CBRT_32 \
  0x1.fffceep-1f, -0x1.54e42ap-2f, 0x1.cb7e88p-3f, -0x1.82e286p-3f, 0x1.06e710p-3f

// 1 / cbrt(1 + x) = P(x), within 3.8e-05
#define CBRT_64 \
  0x1.fffcee7a07336p-1, -0x1.54e4295e18329p-2, 0x1.cb7e88fec6106p-3, -0x1.82e286366d0c1p-3, \
  0x1.06e710bae3af0p-3

// sin(x) = x + x^3 P(x^2), within 4.4e-09
#define SIN_32 \
  -0x1.555544p-3f, 0x1.110674p-7f, -0x1.990088p-13f

// sin(x) = x + x^3 P(x^2), within 4.7e-18
#define SIN_64 \
  -0x1.5555555555545p-3, 0x1.111111110f28dp-7, -0x1.a01a019b52042p-13, 0x1.71de34d04747ap-19, \
  -0x1.ae5de2588852dp-26, 0x1.5d6c990b24626p-33

// cos(x) = 1 + x^2 P(x^2), within 4.5e-08
#define COS_32 \
  -0x1.ffffaap-2f, 0x1.553caap-5f, -0x1.63ff80p-10f

// cos(x) = 1 + x^2 P(x^2), within 5.3e-20
#define COS_64 \
  -0x1.0000000000000p-1, 0x1.5555555555532p-5, -0x1.6c16c16c13163p-10, 0x1.a01a019a5c806p-16, \
  -0x1.27e4f6a58fe82p-22, 0x1.1ee918bd162d8p-29, -0x1.8f4c2a8e8e0a1p-37

// sin(x) = x + x^3 P(x^2), within 6.1e-09
#define NATIVE_SIN_32 \
  -0x1.55554cp-3f, 0x1.110ed4p-7f, -0x1.9f7000p-13f, 0x1.5dbe04p-19f

// asin(x) = x + x^3 P(x^2), within 4.8e-09
#define ASIN_32 \
  0x1.5555c8p-3f, 0x1.3301e6p-4f, 0x1.747e2ap-5f, 0x1.8c2990p-6f, 0x1.596bf8p-5f

// asin(x) = x + x^3 P(x^2), within 1.5e-17
#define ASIN_64 \
  0x1.5555555555391p-3, 0x1.333333336e70fp-4, 0x1.6db6db4284467p-5, 0x1.f1c72c35efd2cp-6, \
  0x1.6e89f484b1fa1p-6, 0x1.1c6bddde01dbap-6, 0x1.c6fe079e860e5p-7, 0x1.8ec14e0a7ec43p-7, \
  0x1.abdd0ac59457fp-8, 0x1.3febd54f409b4p-6, -0x1.09c60a374512fp-6, 0x1.0569270e4b09bp-5

// atan(x) = x + x^3 P(x^2), within 1.7e-08
#define ATAN_32 \
  -0x1.5554dcp-2f, 0x1.9978f6p-3f, -0x1.230ae8p-3f, 0x1.b4e192p-4f, -0x1.3557a2p-4f, \
  0x1.62002ap-5f, -0x1.0c2f14p-6f, 0x1.7ed87cp-9f

// atan(x) = x + x^3 P(x^2), within 2.8e-17
#define ATAN_64 \
  -0x1.555555555544cp-2, 0x1.999999998416dp-3, -0x1.2492491fa34fbp-3, 0x1.c71c709e5da83p-4, \
  -0x1.745d023552b4dp-4, 0x1.3b12b3168c24bp-4, -0x1.11089e527bf7ep-4, 0x1.e178251c837e9p-5, \
  -0x1.ad32f0f782454p-5, 0x1.7ee4988e28f89p-5, -0x1.4f4692479eb39p-5, 0x1.17185cd8f8cf0p-5, \
  -0x1.a72d5a79e43b2p-6, 0x1.163306995d6ddp-6, -0x1.2d01aed5a9a52p-7, 0x1.f98331359b466p-9, \
  -0x1.313af194f2943p-10, 0x1.d3d96df05df6fp-13, -0x1.53ff32d8cd9f1p-16

// log(erfc(x)) = x P(x), within 3.5e-08
#define ERF_32 \
  -0x1.20dd76p+0f, -0x1.45f298p-1f, -0x1.a520bep-4f, 0x1.3c9168p-6f, -0x1.afa182p-13f, \
  -0x1.481db8p-10f, 0x1.8f7970p-12f, -0x1.55717ap-15f

// log(erfc(x)) = x P(x), within 7.1e-17
#define ERF_64 \
  -0x1.20dd750429b6dp+0, -0x1.45f306dc9c995p-1, -0x1.a4f4e2a1937b5p-4, 0x1.3966858842b0cp-6, \
  0x1.b6b6d5b16b393p-13, -0x1.bca6c323b3552p-10, 0x1.35682b2361846p-11, -0x1.b37527aa274fdp-16, \
  -0x1.0da6a797d2c2fp-14, 0x1.ebf620971e52dp-16, -0x1.7730e2369ebc0p-19, -0x1.de82c4ad51152p-19, \
  0x1.462d5d574f859p-19, -0x1.ca7a971640d9dp-21, 0x1.762887c7f023fp-23, -0x1.21865bddc7719p-27, \
  -0x1.0ad05bfac2d33p-27, 0x1.b0cbc6665abe9p-29, -0x1.760667ca351e0p-31, 0x1.a380052f85789p-34, \
  -0x1.3286fd5196618p-37, 0x1.0b63faa6c7cacp-41, -0x1.a8ab868a87ee1p-47

// erfc(x) exp(x^2) (1 + 2 x) = 1 + t P(t - 1/2), where t = x / (x + 3), within 6.7e-08
#define ERFC_32 \
  0x1.031490p-1f, -0x1.8df4f0p+0f, 0x1.5d3f10p+1f, -0x1.b0f5d0p+1f, 0x1.79c042p+1f, \
  -0x1.8816c4p+0f, -0x1.2413d4p-5f, 0x1.4dfd68p-1f

// erfc(x) exp(x^2) (1 + 2 x) = 1 + t P(t - 1/2), where t = x / (x + 3), within 1.7e-16
#define ERFC_64 \
  0x1.03148b5f9261fp-1, -0x1.8df4cdbd61a4cp+0, 0x1.5d40a2324c2d9p+1, -0x1.b0fdddbee7ba1p+1, \
  0x1.79703b43a7a5dp+1, -0x1.86984b2b3bd9fp+0, 0x1.238715c3f65c7p-7, 0x1.426c13f86e4f9p-1, \
  -0x1.2b788a533a6d1p-2, -0x1.b58a4c5b338b4p-3, 0x1.b2006de5d4ae7p-3, 0x1.6ab07805bd33ap-4, \
  -0x1.17945869c6f9fp-3, -0x1.ca28650091968p-5, 0x1.674aef5566616p-4, 0x1.92a43e49a8068p-5, \
  -0x1.a8b7b0afca131p-5, -0x1.60fdd57c1c678p-5, 0x1.47dd0383019fap-6, 0x1.883db94065780p-6, \
  0x1.46f41a3ea2499p-10

// gamma(x) exp(x) / x^(x - 1/2) = P(1 / x), within 1.1e-12
#define GAMMA_64 \
  0x1.40d931ff3a95ap+1, 0x1.abcc43a711dc5p-3, 0x1.1d308f629f200p-7, -0x1.b8273afbaedebp-8, \
  -0x1.46cba31536f40p-11, 0x1.251808f77c40cp-9, -0x1.60e967f7223c1p-11, -0x1.12e20e1fed847p-12
