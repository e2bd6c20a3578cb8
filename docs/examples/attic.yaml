name: attic
