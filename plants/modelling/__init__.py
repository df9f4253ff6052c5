"""Modelling operations, as plain functions over geometry."""
