/** What the adapters share. Not exported, and independent of the engine. */
@NullMarked
package io.millpond.internal;

import org.jspecify.annotations.NullMarked;
