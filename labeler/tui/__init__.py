"""The screens. Users' text reaches them only through `harmless`, and never as markup."""
