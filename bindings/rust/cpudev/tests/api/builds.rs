//! Building from source. In place of the compiler is a script, which runs its source as another.

use crate::{assert_fails, device, kernels};
use cpudev::*;
use std::path::Path;
use std::process::Command;

#[test]
fn sources_are_built_and_objects_linked() -> Result<()> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let stand_in = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/api/stand-in-cc");
    // The library reads its settings once, so the test runs in a process of its own.
    let library = std::env::var("TEST_KERNELS").unwrap_or_default();
    if library.is_empty() {
        let run = Command::new(std::env::current_exe().unwrap())
            .arg("sources_are_built_and_objects_linked")
            .env("CPUDEV_CC", stand_in)
            .env("CPUDEV_CACHE_DIR", folder.join("cache"))
            .env("CPUDEV_SPIRV_TRANSLATOR", "/no/such/program")
            .env("TEST_KERNELS", kernels::library())
            .output()
            .unwrap();
        assert!(String::from_utf8_lossy(&run.stdout).contains("ok. 1 passed"), "{run:?}");
        return Ok(());
    }

    let device = device();
    Platform::get()?.clear_build_cache()?;
    let request = BuildRequest {
        source: Some(r#"printf %s "$5 $9 "; xargs -0 <${12}; printf object >$4"#),
        options: "-D N",
        headers: &[("a.h", "text")],
        ..Default::default()
    };
    let object = Build::object(&device, &request)?;
    assert_eq!(object.info::<info::build::Status>()?, Status::SUCCESS);
    assert_eq!(object.info::<info::build::Log>()?, "-c -DN a.h 4 text\n");
    assert!(Build::object(&device, &request)?.info::<info::build::IsCached>()?);

    let deferred = BuildRequest { source: Some(r#"echo "$@""#), ..Default::default() };
    let log = Build::on_demand(&device, &deferred)?.info::<info::build::Log>()?;
    assert!(log.contains("--manifest"), "{log}");

    let bytes = object.info::<info::build::Output>()?;
    let source = format!("tail -c 6 ${{12}}; cat \"{library}\" >$4");
    let request = BuildRequest { source: Some(&source), objects: &[&bytes], ..Default::default() };
    // SAFETY: the library is ours.
    unsafe {
        let program = Program::load_build(&device, &Build::program(&device, &request)?)?;
        assert_eq!(program.info::<info::program::BuildLog>()?, "object");
        program.kernel("saxpy")?;
        let build = |source, options| Program::build(&device, source, options);
        assert_fails(build("echo oops; verdict=1", ""), Status::BUILD_FAILED, "oops");
        // This is the form that `main` prints.
        let shown = format!("{:?}", build(r#"echo 'a "b"'; echo c; verdict=1"#, "").unwrap_err());
        assert!(shown.ends_with("a \"b\"\nc"), "{shown}");
        assert_fails(build("", "-x"), Status::INVALID_BUILD_OPTIONS, "-x");
    }
    assert_eq!(Build::parse_options("-cl-std=CL3.0")?, BuildFlags::PARTIAL_GROUPS);
    // SAFETY: nothing is built.
    let built = unsafe { Program::build_spirv(&device, &module_with_constant(5), "") };
    assert_fails(built, Status::COMPILER_NOT_AVAILABLE, "llvm-spirv-19");
    Ok(())
}

/// A header, a memory model, and an integer with the `SpecId` 7.
fn module_with_constant(value: u32) -> Vec<u8> {
    let header = [0x0723_0203, 0x1_0000, 0, 3, 0, 0x3_000e, 2, 2];
    let constant = [0x4_0047, 2, 1, 7, 0x4_0015, 1, 32, 0, 0x4_0032, 1, 2, value];
    header.iter().chain(&constant).flat_map(|word| word.to_ne_bytes()).collect()
}

#[test]
fn spirv_is_checked_and_specialized() -> Result<()> {
    let mut module = module_with_constant(5);
    spirv::check(&module)?;
    assert_fails(spirv::check(&module[..36]), Status::INVALID_BINARY, "truncated");
    assert_fails(spirv::set_constant(&mut module, 7, &[9]), Status::INVALID_SIZE, "4 bytes");
    spirv::set_constant(&mut module, 7, &9u32.to_ne_bytes())?;
    assert_eq!(module, module_with_constant(9));
    Ok(())
}
