"""Runs the shipped files in a real, throwaway Thunderbird."""
