"""What all pages share: forms, paging, charts, downloads and headers."""
