"""Set up the example projects outside the checkout."""

import shutil

import yaml

from builds import PROJECT, Warehouse


def copy_example(name, folder):
    """An example in a folder of its own, after `dbt deps`."""
    leftovers = ("dbt_packages", "target", "logs", "package-lock.yml", "*.duckdb*")
    example = PROJECT / "examples" / name
    shutil.copytree(example, folder, ignore=shutil.ignore_patterns(*leftovers), dirs_exist_ok=True)
    packages = yaml.safe_load((example / "packages.yml").read_text())
    for package in packages["packages"]:
        package["local"] = str((example / package["local"]).resolve())
    (folder / "packages.yml").write_text(yaml.safe_dump(packages))
    return Warehouse(folder, project=folder).build("--warn-error", command="deps")
