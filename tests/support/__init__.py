"""What tests share: servers, processes and sample data."""
