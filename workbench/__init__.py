"""Tuiqiao 推敲, a workbench for classical Chinese regulated verse."""

VERSION = "0.1.0"
