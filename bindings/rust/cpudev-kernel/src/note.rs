//! The ELF note that tells the loader, before any code runs, what that code needs of the CPU.

use cpudev_sys::CPUDEV_FORMAT_VERSION;

/// A piece of a target, and whether the code needs it.
pub type Feature = (bool, &'static str);

/// The first piece of every target on this architecture.
pub const BASE: &str = if cfg!(all(target_arch = "x86_64", target_pointer_width = "64")) {
    "x86-64"
} else if cfg!(target_arch = "aarch64") {
    "aarch64"
} else {
    "native_cpu"
};

/// The features are read in the crate that calls this, whose flags may differ from this one's.
#[doc(hidden)]
#[macro_export]
macro_rules! stamp {
    ($extra:literal) => {
        $crate::stamp! { $extra;
            "x86_64" {
                "cmpxchg16b" "cx16", "lahfsahf" "lahf_lm", "popcnt" "popcnt", "sse3" "sse3",
                "ssse3" "ssse3", "sse4a" "sse4a", "sse4.1" "sse4_1", "sse4.2" "sse4_2",
                "movbe" "movbe", "lzcnt" "lzcnt", "tbm" "tbm", "bmi1" "bmi1", "bmi2" "bmi2",
                "gfni" "gfni", "avx" "avx", "f16c" "f16c", "xop" "xop", "fma" "fma", "avx2" "avx2",
                "avxifma" "avx_ifma", "avxneconvert" "avx_ne_convert", "avxvnni" "avx_vnni",
                "avxvnniint8" "avx_vnni_int8", "avxvnniint16" "avx_vnni_int16",
                "avx512f" "avx512f", "avx512cd" "avx512cd", "avx512dq" "avx512dq",
                "avx512bw" "avx512bw", "avx512vl" "avx512vl", "avx512ifma" "avx512ifma",
                "avx512vpopcntdq" "avx512_vpopcntdq", "avx512bitalg" "avx512_bitalg",
                "avx512vbmi" "avx512vbmi", "avx512vbmi2" "avx512_vbmi2",
                "avx512vnni" "avx512_vnni", "avx512bf16" "avx512_bf16",
                "avx512fp16" "avx512_fp16", "avx10.2" "avx10_2", "apxf" "apx_f",
                // Rust does not report LAHF, which every CPU with SSE4.2 has.
                "sse4.2" "lahf_lm"
            }
            "aarch64" {
                "paca" "paca", "crc" "crc32", "sha3" "sha3", "frintts" "frint", "rcpc" "lrcpc",
                "rcpc2" "ilrcpc", "lse" "atomics", "cssc" "cssc", "mops" "mops", "rdm" "asimdrdm",
                "fcma" "fcma", "fp16" "fphp+asimdhp", "fhm" "asimdfhm", "dotprod" "asimddp",
                "i8mm" "i8mm", "bf16" "bf16", "sve" "sve", "sve2" "sve2", "sve2p1" "sve2p1"
            }
        }
    };
    ($extra:literal; $($arch:literal { $($rust:literal $ours:literal),* })*) => {
        #[allow(unknown_lints, unexpected_cfgs)]
        const TARGET: &[$crate::private::Feature] = &[
            (true, $crate::private::BASE),
            $($((cfg!(all(target_arch = $arch, target_feature = $rust)), concat!("+", $ours)),)*)*
            (true, $extra),
        ];

        type Stamp = $crate::private::Note<{ $crate::private::padded_size(TARGET) }>;
        const STAMP: &Stamp = &Stamp::new(TARGET);

        #[used]
        #[link_section = ".note.cpudev"]
        static NOTE: Stamp = Stamp::new(TARGET);
        // Naming the note makes the linker take its object file.
        // SAFETY: it is an ordinary static.
        unsafe { ::std::ptr::read_volatile(&NOTE as *const _ as *const u8) };
    };
}

/// The bytes that kernel.h writes, with `N` of them for the target.
#[repr(C)]
pub struct Note<const N: usize> {
    name_size: u32,
    descriptor_size: u32,
    kind: u32,
    name: [u8; 8],
    format_version: u32,
    target: [u8; N],
}

/// The bytes of a target, with its NUL and the padding of a note.
pub const fn padded_size(features: &[Feature]) -> usize {
    (spell::<0>(features).1 + 4) & !3
}

/// As much of a target as fits, and its whole length.
const fn spell<const N: usize>(features: &[Feature]) -> ([u8; N], usize) {
    let (mut text, mut length, mut index) = ([0; N], 0, 0);
    while index < features.len() {
        let (is_needed, piece) = features[index];
        let mut position = 0;
        while is_needed && position < piece.len() {
            if length < N {
                text[length] = piece.as_bytes()[position];
            }
            position += 1;
            length += 1;
        }
        index += 1;
    }
    (text, length)
}

impl<const N: usize> Note<N> {
    /// The target, with its NUL.
    pub const fn target(&self) -> &[u8] {
        &self.target
    }

    /// `N` is the [`padded_size`] of the features.
    pub const fn new(features: &[Feature]) -> Self {
        let (target, length) = spell(features);
        Self {
            name_size: b"cpudev\0".len() as u32,
            descriptor_size: (4 + length + 1) as u32,
            kind: 1,
            name: *b"cpudev\0\0",
            format_version: CPUDEV_FORMAT_VERSION,
            target,
        }
    }
}
