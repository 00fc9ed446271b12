package dev.holdfire.agent.integration.jdbc;

import static net.bytebuddy.matcher.ElementMatchers.isAbstract;
import static net.bytebuddy.matcher.ElementMatchers.isPublic;
import static net.bytebuddy.matcher.ElementMatchers.nameMatches;
import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.not;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.matcher.ElementMatcher;

/**
 * A session writes what it was given, and what was changed in the entities that it gave out, when
 * it is flushed. That may be long after the tool that used it has ended.
 */
public final class HibernateIntegration implements Integration {
  private static final String SESSION = "org.hibernate.internal.SessionImpl";
  private static final String BASE = "org.hibernate.internal.AbstractSharedSessionContract";

  @Override
  public IntegrationName name() {
    return IntegrationName.JDBC;
  }

  @Override
  public String library() {
    return "Hibernate";
  }

  @Override
  public boolean isAuxiliary() {
    return true;
  }

  @Override
  public List<Hook> hooks() {
    ElementMatcher<MethodDescription> takesOrGivesEntities =
        isPublic()
            .and(not(isAbstract()))
            .and(
                nameMatches(
                    "persist|merge|remove|save|update|saveOrUpdate|delete|lock|find.*|get|load"
                        + "|getReference|by.*Ids?|create.*Query|immediateLoad|initializeCollection"));
    return List.of(
        new Hook.Around(SESSION, takesOrGivesEntities, SessionAdvice.Used.class),
        new Hook.Around(BASE, takesOrGivesEntities, SessionAdvice.Used.class),
        new Hook.Around(SESSION, named("clear"), SessionAdvice.Emptied.class),
        new Hook.Around(BASE, named("setClosed"), SessionAdvice.Emptied.class));
  }
}
