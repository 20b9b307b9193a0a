package io.millpond.socket;

import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;

/** A host that is not yet resolved, and a port. Spellings that differ in case, spaces or brackets are equal. */
record Endpoint(String host, int port) {
    private static final Pattern NAME_OR_ADDRESS =
            Pattern.compile("[^\\s\\p{Cntrl}:/@]+|[0-9a-f.]*:[0-9a-f.]*:[^\\s/@]*");

    Endpoint {
        host = Objects.requireNonNull(host, "host").strip();
        if (host.startsWith("[") && host.endsWith("]")) {
            host = host.substring(1, host.length() - 1);
        }
        // The name of an interface, after an IPv6 address, keeps its case.
        host = host.indexOf('%') < 0 ? host.toLowerCase(Locale.ROOT) : host;
        if (port < 1 || port > 65_535) {
            throw new IllegalArgumentException("port must be from 1 to 65535, but is " + port);
        }
    }

    /** Kept out of the constructor, which a keyed pool runs on every loan. The text may be a URL with a password. */
    Endpoint checked() {
        if (!NAME_OR_ADDRESS.matcher(host.toLowerCase(Locale.ROOT)).matches()) {
            throw new IllegalArgumentException("host must be a bare name or IP address, with no scheme, user or port");
        }
        return this;
    }

    @Override
    public String toString() {
        return (host.indexOf(':') < 0 ? host : "[" + host + "]") + ":" + port;
    }
}
