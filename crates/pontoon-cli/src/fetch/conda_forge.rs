//! Installs packages of conda-forge, with no conda client.

use std::path::Path;

use anyhow::{Result, anyhow};
use indicatif::DecimalBytes;
use pontoon_host::{CondaPrefix, Target};
use rattler::install::{IndicatifReporter, Installer};
use rattler::package_cache::PackageCache;
use rattler_conda_types::{Channel, ChannelConfig, MatchSpec, ParseStrictness, RepoDataRecord, Subdir};
use rattler_repodata_gateway::Gateway;
use rattler_solve::{SolverImpl, SolverTask, resolvo};
use rattler_virtual_packages::{VirtualPackageOverrides, VirtualPackages};

use crate::terminal;

/// Installs the newest packages that fit a prefix's specs, with what they need. No package's script is run.
pub fn install(prefix: &CondaPrefix, target: Target) -> Result<()> {
    let (specs, prefix, platform) = (prefix.specs(), prefix.path(), target.conda.parse()?);
    // Inside the prefix, so that files can be linked and not copied, and that what a killed fetch left goes with it.
    let downloads = prefix.join(".downloads");
    let work = async {
        let records = solve(specs, platform, &downloads).await?;
        let size = DecimalBytes(records.iter().filter_map(|record| record.package_record.size).sum());
        eprintln!("Downloading {size} from conda-forge, for {}", prefix.display());
        let installer = Installer::new().with_package_cache(PackageCache::new(downloads.join("packages")));
        installer
            .with_target_platform(platform)
            .with_reporter(IndicatifReporter::builder().finish())
            .install(prefix, records)
            .await?;
        anyhow::Ok(std::fs::remove_dir_all(&downloads)?)
    };
    let result = tokio::runtime::Runtime::new()?.block_on(work);
    result.map_err(|error| anyhow!("cannot fetch {} from conda-forge: {error:#}", specs.join(" ")))
}

async fn solve(specs: &[String], platform: Subdir, downloads: &Path) -> Result<Vec<RepoDataRecord>> {
    let _spinner = terminal::spinner("Reading conda-forge's index".into());
    let parse = |spec: &String| MatchSpec::from_str(spec, ParseStrictness::Lenient);
    let specs = specs.iter().map(parse).collect::<Result<Vec<_>, _>>()?;
    let channel = Channel::from_name("conda-forge", &ChannelConfig::default_with_root_dir(downloads.into()));

    let gateway = Gateway::builder().with_cache_dir(downloads.join("index")).finish();
    let available =
        gateway.query([channel], [platform, Subdir::NoArch], specs.clone()).recursive(true).await?;
    let machine = VirtualPackages::detect_for_platform(platform, &VirtualPackageOverrides::from_env(), None)?;
    let virtual_packages = machine.into_generic_virtual_packages().collect();
    let task = SolverTask { specs, virtual_packages, ..SolverTask::from_iter(&available.repodata) };
    Ok(resolvo::Solver.solve(task)?.records)
}
