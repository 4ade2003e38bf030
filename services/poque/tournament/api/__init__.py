"""The gRPC services. Any replica takes a call, and routes it to the one that holds its machine."""
