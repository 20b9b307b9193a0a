package io.millpond.jdbc;

import org.jspecify.annotations.Nullable;

/**
 * A user name and the password that goes with it.
 *
 * @param username the user, or null to leave it to the URL or the driver
 * @param password the password, or null to leave it to the URL or the driver
 */
public record Credentials(
        @Nullable String username, @Nullable String password) {
    /** Returns a description that leaves out the password. */
    @Override
    public String toString() {
        return "Credentials[username=" + username + "]";
    }
}
