from ripwire_action.cli.main import script

raise SystemExit(script())
