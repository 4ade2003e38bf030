version: v2
modules:
  - path: protos
lint:
  use:
    - STANDARD
    - COMMENT_RPC
    - COMMENT_SERVICE
    - COMMENT_MESSAGE
    - COMMENT_FIELD
    - COMMENT_ENUM
  ignore_only:
    COMMENT_FIELD:
      - protos/poque/internal
breaking:
  use:
    - FILE
