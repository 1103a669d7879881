"""The editor: writes a draft from an edition's materials, and sees nothing else."""
