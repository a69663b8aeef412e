"""What runs inside an agent's path.

Standard library only, and relative imports only: `install` copies these modules into agents' plugin folders.
"""
