"""How gRPC is spoken, by the services and by the SDK alike."""
