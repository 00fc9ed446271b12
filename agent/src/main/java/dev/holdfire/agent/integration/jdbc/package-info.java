/** Reports what is done in databases: through any JDBC driver, and through Hibernate. */
@NullMarked
package dev.holdfire.agent.integration.jdbc;

import org.jspecify.annotations.NullMarked;
