//! Finds the installed libcpudev through pkg-config.

use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::{exit, Command};
use std::{env, fs, io};

const REQUIREMENT: &str = concat!("cpudev >= ", env!("CARGO_PKG_VERSION"));

const ADVICE: &str = "\
Install pkgconf and libcpudev's development files: the package libcpudev-dev or, in libcpudev's
source tree, `cmake -B build && cmake --build build && sudo cmake --install build`.
If it is installed under a prefix of its own, add the folder of cpudev.pc to PKG_CONFIG_PATH.";

fn pkg_config(option: &str) -> Result<String, String> {
    let program = env::var("PKG_CONFIG").unwrap_or_else(|_| "pkg-config".into());
    let output = Command::new(&program)
        .args(["--print-errors", "--short-errors", option, REQUIREMENT])
        .output()
        .map_err(|error| format!("cannot run {program}: {error}"))?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).trim().into());
    }
    // pkg-config escapes the spaces in a path.
    Ok(String::from_utf8_lossy(&output.stdout).trim().replace("\\ ", " "))
}

/// `cargo run` and `cargo test` give the loader only those search folders that are Cargo's own.
fn show_to_cargo_run(folder: &Path) -> io::Result<()> {
    const LIBRARY: &str = concat!("libcpudev.so.", env!("CARGO_PKG_VERSION_MAJOR"));
    let own = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    println!("cargo:rustc-link-search=native={}", own.display());
    fs::remove_file(own.join(LIBRARY)).ok();
    symlink(folder.join(LIBRARY), own.join(LIBRARY))
}

fn link() -> Result<(), String> {
    // This is empty for a system folder, which must not get ahead of other crates' folders.
    if let Some(folder) = pkg_config("--libs-only-L")?.strip_prefix("-L") {
        println!("cargo:rustc-link-search=native={folder}");
        show_to_cargo_run(folder.as_ref()).map_err(|error| format!("{folder}: {error}"))?;
    }
    println!("cargo:rustc-link-lib=dylib=cpudev");
    let include = pkg_config("--variable=includedir")?;
    println!("cargo:include={include}");
    println!("cargo:rustc-env=CPUDEV_INCLUDE_DIR={include}");
    Ok(())
}

fn main() {
    for suffix in ["", "_PATH", "_LIBDIR", "_SYSROOT_DIR"] {
        println!("cargo:rerun-if-env-changed=PKG_CONFIG{suffix}");
    }
    // Hosted documentation is built where the library is not installed.
    if env::var_os("CARGO_FEATURE_LINK").is_none() || env::var_os("DOCS_RS").is_some() {
        return;
    }
    if let Err(cause) = link() {
        eprintln!("libcpudev ({REQUIREMENT}) was not found: {cause}\n\n{ADVICE}");
        exit(1);
    }
}
