/** Pools of TCP and TLS connections, on the JDK alone. Start at {@link io.millpond.socket.SocketPool}. */
@NullMarked
package io.millpond.socket;

import org.jspecify.annotations.NullMarked;
