module consumer {
    requires io.millpond;
}
