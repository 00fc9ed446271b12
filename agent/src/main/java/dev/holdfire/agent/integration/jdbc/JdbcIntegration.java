package dev.holdfire.agent.integration.jdbc;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.engine.evidence.Steps;
import dev.holdfire.agent.link.HoldfireLink;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Implementations;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.implementation.bytecode.assign.Assigner.Typing;
import net.bytebuddy.matcher.ElementMatchers;
import org.jspecify.annotations.Nullable;

/** Every driver, pool and wrapper, found by the methods of JDBC that it has. */
public final class JdbcIntegration implements Integration {
  private static final String PREFIX = "jdbc ";
  private static final String ENDS = "jdbc call ends";
  private static final Set<String> INTERFACES =
      Set.of(
          "java.sql.Connection",
          "java.sql.Driver",
          "java.sql.ResultSet",
          "java.sql.Statement",
          "javax.sql.DataSource",
          "javax.transaction.xa.XAResource");

  private static final Set<String> MAY_WRITE =
      Set.of(
          "execute",
          "executeUpdate",
          "executeLargeUpdate",
          "executeBatch",
          "executeLargeBatch",
          "commit",
          "setAutoCommit",
          "insertRow",
          "updateRow",
          "deleteRow");

  @Override
  public IntegrationName name() {
    return IntegrationName.JDBC;
  }

  @Override
  public String library() {
    return "JDBC";
  }

  @Override
  public boolean isAuxiliary() {
    return true;
  }

  @Override
  public List<Hook> hooks() {
    return List.of();
  }

  @Override
  public List<Implementations> implementations() {
    return List.of(
        new Implementations(
            "java/sql/",
            INTERFACES,
            Operation.BY_METHOD.keySet(),
            MAY_WRITE,
            JdbcIntegration::isHooked,
            Around.class,
            Steps::someStayUnseen));
  }

  @Override
  public Map<String, Hook.Handler> handlers() {
    Map<String, Hook.Handler> handlers = new HashMap<>();
    Operation.BY_METHOD.forEach(
        (method, operation) -> handlers.put(PREFIX + method, new Begins(operation)));
    handlers.put(
        ENDS,
        (call, outcome) -> {
          ((JdbcCall) call).end(outcome);
          return null;
        });
    return handlers;
  }

  private static boolean isHooked(MethodDescription method) {
    Operation operation = Operation.BY_METHOD.get(method.getInternalName());
    if (operation == null || !method.isPublic() || method.isStatic() || method.isAbstract()) {
      return false;
    }
    TypeDescription owner = method.getDeclaringType().asErasure();
    // Many classes have methods of these names, and no more is lost with one than a harmless step.
    return switch (operation) {
      case CONNECT -> isAny(owner, Set.of("java.sql.Driver", "javax.sql.DataSource"));
      case CLOSE -> isAny(owner, Set.of("java.sql.Connection", "java.sql.Statement"));
      default ->
          method.getExceptionTypes().asErasures().stream()
                  .anyMatch(thrown -> thrown.getName().startsWith("java.sql."))
              || isAny(owner, INTERFACES);
    };
  }

  private static boolean isAny(TypeDescription type, Set<String> interfaces) {
    return ElementMatchers.failSafe(
            ElementMatchers.hasSuperType(above -> interfaces.contains(above.getName())))
        .matches(type);
  }

  private record Begins(Operation operation) implements Hook.Handler {
    @Override
    public @Nullable Object apply(Object receiver, @Nullable Object argument) {
      return JdbcCall.begin(operation, receiver, argument);
    }
  }

  static final class Around {
    private Around() {}

    @Advice.OnMethodEnter
    static @Nullable Object enter(
        @Advice.Origin(PREFIX + "#m") String handler,
        @Advice.This Object receiver,
        @Advice.Argument(value = 0, optional = true, typing = Typing.DYNAMIC)
            @Nullable Object argument) {
      return HoldfireLink.agent.handle(handler, receiver, argument);
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class)
    static void exit(
        @Advice.Enter @Nullable Object call,
        @Advice.Return(typing = Typing.DYNAMIC) @Nullable Object result,
        @Advice.Thrown @Nullable Throwable error) {
      if (call != null) {
        HoldfireLink.agent.handle(ENDS, call, error != null ? error : result);
      }
    }
  }
}
