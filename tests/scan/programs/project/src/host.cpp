int on_the_host() { return 0; }
