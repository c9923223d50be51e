"""From public poems to the files in models/."""
