/** Spring Boot support, switched on by {@code spring.datasource.type=io.millpond.jdbc.MillpondDataSource}. */
@NullMarked
package io.millpond.spring;

import org.jspecify.annotations.NullMarked;
