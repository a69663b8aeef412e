"""An independent audit of what rtk saves your coding agents."""
