"""The only user of PyGithub. It reads the snapshot and carries out the plan."""
