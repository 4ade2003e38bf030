"""What users stored with a release. make.py and all that it imports run under the release's own Python."""
