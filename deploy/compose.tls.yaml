# Adds TLS to both of the gateway's ports. User 10001 must be able to read the two files.
services:
  gateway:
    environment:
      POQUE_TLS_CERTIFICATE: /run/tls/certificate.pem
      POQUE_TLS_KEY: /run/tls/key.pem
    volumes:
      - ${POQUE_TLS_CERTIFICATE:?the full path of the certificate chain}:/run/tls/certificate.pem:ro
      - ${POQUE_TLS_KEY:?the full path of its key}:/run/tls/key.pem:ro
