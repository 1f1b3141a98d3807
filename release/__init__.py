"""Builds, checks and signs a release."""
