import os

import pytest

from engine import machine


@pytest.fixture
def groups(tmp_path, monkeypatch):
    def lay_out(memberships, files):
        (tmp_path / "memberships").write_text(memberships)
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(content + "\n")

    monkeypatch.setattr(machine, "MEMBERSHIPS", tmp_path / "memberships")
    monkeypatch.setattr(machine, "HIERARCHY", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(16), raising=False)
    return lay_out


def test_a_systemd_unit_is_bound_by_its_own_limits_and_its_slices(groups):
    unit = "system.slice/frostline.service"
    limits = {"cpu.max": "250000 100000", "memory.max": "max"}
    groups(f"0::/{unit}", {f"{unit}/{k}": v for k, v in limits.items()} | {"system.slice/memory.max": "3000"})
    assert (machine.available_cores(), machine.available_memory()) == (3, 3000)


def test_a_version_1_container_sees_its_limits_at_the_root(groups):
    files = {"cpu,cpuacct/cpu.cfs_quota_us": "200000", "cpu,cpuacct/cpu.cfs_period_us": "100000"}
    groups("4:memory:/docker/a\n2:cpu,cpuacct:/docker/a", files | {"memory/memory.limit_in_bytes": "2000"})
    assert (machine.available_cores(), machine.available_memory()) == (2, 2000)


def test_no_limit_leaves_the_whole_machine(groups):
    files = {"cpu.max": "max 100000", "cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}
    groups("1:cpu:/\n0::/", files)
    assert machine.available_cores() == 16
    assert machine.available_memory() > 10**8
