//! For build scripts: compiles OpenCL C with `cpudev-cc`, once for each instruction set.
//!
//! ```no_run
//! cpudev_build::Kernels::new("filters").file("src/blur.cl").option("-DRADIUS=2").compile();
//! ```
//!
//! The program then passes `&cpudev::include_kernels!("filters")` to `Program::load`.
#![warn(missing_docs, missing_debug_implementations)]

use std::env;
use std::ffi::OsString;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{exit, Command};

/// Sources that form one program, and how to compile them.
#[derive(Clone, Debug)]
pub struct Kernels {
    name: String,
    files: Vec<PathBuf>,
    options: Vec<OsString>,
    targets: Vec<String>,
}

impl Kernels {
    /// `name` is what `include_kernels!` takes.
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), files: vec![], options: vec![], targets: vec![] }
    }

    /// Adds a source, whose path is relative to the package.
    pub fn file(&mut self, path: impl AsRef<Path>) -> &mut Self {
        self.files.push(path.as_ref().into());
        self
    }

    /// Adds one argument for `cpudev-cc`.
    pub fn option(&mut self, option: impl Into<OsString>) -> &mut Self {
        self.options.push(option.into());
        self
    }

    /// Adds a target such as `x86-64-v3`. With none, those are all the levels of the architecture
    /// that Cargo builds for.
    pub fn target(&mut self, target: &str) -> &mut Self {
        self.targets.push(target.into());
        self
    }

    /// Compiles, and does what [`set_runpath`] does. A failure ends the build, with the compiler's
    /// log. The compiler is `CPUDEV_CC`, or else the one that was installed with the library.
    pub fn compile(&self) {
        if let Err(cause) = self.try_compile() {
            eprintln!("error: the kernels '{}': {cause}", self.name);
            exit(1);
        }
        set_runpath();
    }

    fn try_compile(&self) -> Result<(), String> {
        let folder = PathBuf::from(env::var_os("OUT_DIR").ok_or("this is not a build script")?);
        let dependencies = folder.join(format!("{}.d", self.name));
        let compiler = compiler();
        let mut list = String::from("[\n");
        for (index, target) in self.chosen_targets()?.iter().enumerate() {
            let library = folder.join(format!("{}.{index}.so", self.name));
            let output = Command::new(&compiler)
                .args(&self.options)
                .args(["--target", target, "-o"])
                .args([
                    library.as_os_str(),
                    "-MF".as_ref(),
                    dependencies.as_os_str(),
                    "--".as_ref(),
                ])
                .args(&self.files)
                .output()
                .map_err(|error| {
                    format!("cannot run {compiler:?}: {error}; install cpudev-cc, or set CPUDEV_CC")
                })?;
            let log = String::from_utf8_lossy(&output.stderr);
            if !output.status.success() {
                return Err(format!("the build for {target} failed:\n{log}"));
            }
            log.lines().filter(|_| index == 0).for_each(|line| println!("cargo:warning={line}"));
            let rule = fs::read_to_string(&dependencies).map_err(|error| error.to_string())?;
            prerequisites(&rule).for_each(|path| println!("cargo:rerun-if-changed={path}"));
            writeln!(list, "    &include_bytes!({library:?})[..],").ok();
        }
        fs::write(folder.join(format!("{}.rs", self.name)), list + "]\n").map_err(|e| e.to_string())
    }

    fn chosen_targets(&self) -> Result<Vec<&str>, String> {
        match &*env::var("CARGO_CFG_TARGET_ARCH").unwrap_or_default() {
            _ if !self.targets.is_empty() => Ok(self.targets.iter().map(|each| &**each).collect()),
            "x86_64" => Ok(vec!["x86-64", "x86-64-v2", "x86-64-v3", "x86-64-v4"]),
            "aarch64" => Ok(vec!["aarch64"]),
            other => Err(format!("OpenCL C compiles for x86-64 and AArch64, not for '{other}'")),
        }
    }
}

/// The files that a rule of `cpudev-cc -MF` lists, one on each line after its first.
fn prerequisites(rule: &str) -> impl Iterator<Item = String> + '_ {
    rule.lines().skip(1).map(|line| {
        let path = line.strip_suffix(" \\").unwrap_or(line).trim_start();
        path.replace("\\ ", " ").replace("\\#", "#").replace("$$", "$")
    })
}

/// Nothing if the library is not installed, which the crate `cpudev-sys` reports.
fn pkg_config(option: &str) -> Option<String> {
    for suffix in ["", "_PATH", "_LIBDIR"] {
        println!("cargo:rerun-if-env-changed=PKG_CONFIG{suffix}");
    }
    let program = env::var_os("PKG_CONFIG").unwrap_or_else(|| "pkg-config".into());
    let output = Command::new(program).args([option, "cpudev"]).output().ok()?;
    let answer = String::from_utf8_lossy(&output.stdout).trim().replace("\\ ", " ");
    output.status.success().then_some(answer)
}

fn compiler() -> PathBuf {
    println!("cargo:rerun-if-env-changed=CPUDEV_CC");
    let installed = || Some(Path::new(&pkg_config("--variable=bindir")?).join("cpudev-cc"));
    let named = env::var_os("CPUDEV_CC").filter(|name| !name.is_empty()).map(PathBuf::from);
    named.or_else(|| installed().filter(|path| path.exists())).unwrap_or_else(|| "cpudev-cc".into())
}

/// Lets this package's programs find a libcpudev that is outside the system's folders. Cargo takes
/// that only from the package's own build script.
pub fn set_runpath() {
    if let Some(folder) = pkg_config("--libs-only-L").as_deref().and_then(|l| l.strip_prefix("-L"))
    {
        for argument in ["-Xlinker", "-rpath", "-Xlinker", folder] {
            println!("cargo:rustc-link-arg={argument}");
        }
    }
}

#[test]
fn a_rule_gives_its_files_without_escapes() {
    let files: Vec<_> = prerequisites("k.so: \\\n  a\\ $$b/one.h \\\n  em\\#bedded\n").collect();
    assert_eq!(files, ["a $b/one.h", "em#bedded"]);
}
