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
        assert_fails(build("", "-x"), Status::INVALID_BUILD_OPTIONS, "-x");
    }
    assert_eq!(Build::parse_options("-cl-std=CL3.0")?, BuildFlags::PARTIAL_GROUPS);
    Ok(())
}
