"""The screens. Users' text reaches them only through `printable`, and never as markup."""
