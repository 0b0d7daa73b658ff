version: "2"
linters:
  enable: [bodyclose, errorlint, misspell, modernize, nolintlint, revive, unconvert, usestdlibvars, wastedassign]
  settings:
    staticcheck:
      checks: [all, -S1016] # protocol structs only happen to look alike
    misspell:
      ignore-rules: [cancelled, controll] # the second is xdotool's Control_L
    revive:
      rules:
        - name: exported
          arguments: [disableStutteringCheck]
        - name: package-comments
        - name: context-as-argument
          arguments: [{ allowTypesBefore: "*testing.T,testing.TB" }]
        - name: indent-error-flow
        - name: unused-parameter
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/axdrive/axdrive]
