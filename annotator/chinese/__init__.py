"""What needs knowledge of Chinese. Each module is imported by the code that needs it, as some load slowly."""
