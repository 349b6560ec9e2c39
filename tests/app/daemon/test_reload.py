import json
import shutil
import signal

from tests.app.daemon.processes import site
from tests.support.programs import alertmanager
from tests.support.projects import numbered_cases, wait_for


def test_a_signal_or_a_changed_config_case_or_baseline_reloads(tmp_path):
    with site(tmp_path) as here:
        daemon = here.serve()
        daemon.wait_for("run_finished")
        daemon.process.send_signal(signal.SIGHUP)
        daemon.wait_for("config_reloaded")

        here.folder.watch["bars"] = {"default": "50%"}
        here.folder.save()
        wait_for(lambda: daemon.metric("category_bar_ratio") == 0.5)
        here.folder.write_cases(numbered_cases(7))
        wait_for(lambda: daemon.metric("unbaselined_cases") == 7)
        here.folder.record("--repeats", 2)
        wait_for(lambda: daemon.metric("unbaselined_cases") == 0)

        assert len(here.runs()) == 1  # no reload runs a slot again
        assert daemon.errors() == []


def test_a_bad_reload_keeps_the_old_config_and_says_so_once(tmp_path):
    with site(tmp_path, schedule={"full": "@every 1s"}) as here:
        daemon = here.serve()
        here.folder.watch["repeets"] = 2
        here.folder.save()
        daemon.wait_for("reload_failed")
        daemon.process.send_signal(signal.SIGHUP)
        daemon.wait_for("reload_failed", 2)
        runs = daemon.wait_for("run_finished", len(daemon.events("run_finished")) + 2)
        assert runs[-1]["passed"] == 4
        assert daemon.status("/readyz") == 200

        here.folder.watch["repeats"] = here.folder.watch.pop("repeets")
        here.folder.save()
        wait_for(lambda: daemon.events("run_finished")[-1]["passed"] == 8)
        daemon.stop()
        (notice,) = here.said("a reload failed")
        assert "repeets" in notice


def test_a_configmaps_swap_of_one_symlink_reloads(tmp_path):
    with site(tmp_path) as here:
        mount = tmp_path / "mount"

        def publish(version):
            shutil.copytree(here.folder.root, mount / version)  # which keeps the files' times
            (mount / "..data_tmp").symlink_to(version)
            (mount / "..data_tmp").replace(mount / "..data")

        publish("..first")
        for name in ("driftwatch.yaml", "cases.jsonl"):
            (mount / name).symlink_to(f"..data/{name}")
        daemon = here.serve(config=mount / "driftwatch.yaml")
        daemon.wait_for("run_finished")

        here.folder.watch["bars"] = {"default": "50%"}
        here.folder.save()
        here.folder.write_cases(numbered_cases(7))
        publish("..second")
        shutil.rmtree(mount / "..first")
        wait_for(lambda: daemon.metric("unbaselined_cases") == 7)
        assert daemon.metric("category_bar_ratio") == 0.5
        assert daemon.errors() == []


def test_a_run_under_way_ends_with_the_config_that_it_began_with(tmp_path):
    with site(tmp_path) as here:
        here.held.add("q0")
        daemon = here.serve()
        wait_for(lambda: here.waiting)
        here.folder.write_cases(numbered_cases(7))
        daemon.wait_for("config_reloaded")
        here.held.clear()
        (run,) = daemon.wait_for("run_finished")
        assert (run["passed"], run["errors"]) == (4, 0)


def test_a_removed_watch_stops_firing_in_alertmanager(tmp_path):
    with alertmanager() as pager, site(tmp_path, bars={"critical": ["default"]}) as here:
        config = here.folder.config
        config["alertmanager"] = {"url": pager.url}
        config["watches"]["other"] = json.loads(json.dumps(here.folder.watch))
        here.folder.save()
        here.broken.add("q0")
        here.serve()
        wait_for(lambda: len(pager.alerts()) == 2)
        del config["watches"]["other"]
        here.folder.save()
        wait_for(lambda: [alert["labels"]["watch"] for alert in pager.alerts()] == ["bot"])
        wait_for(lambda: here.said("other: closed unrepaired: the watch was removed"))
        assert [incident.watch for incident in here.incidents()] == ["bot"]
