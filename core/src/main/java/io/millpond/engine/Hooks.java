package io.millpond.engine;

import java.util.concurrent.CompletionStage;

/** The user's code for one kind of resource. Any of it may throw or hang. */
public interface Hooks {
    CompletionStage<?> create() throws Exception;

    boolean validate(Object resource) throws Exception;

    void reset(Object resource) throws Exception;

    void destroy(Object resource) throws Exception;

    boolean keepOn(Throwable failure);
}
