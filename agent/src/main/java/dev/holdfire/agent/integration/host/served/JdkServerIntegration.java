package dev.holdfire.agent.integration.host.served;

import static net.bytebuddy.matcher.ElementMatchers.named;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.link.HoldfireLink;
import dev.holdfire.agent.weave.hook.Hook;
import java.util.List;
import java.util.ListIterator;
import java.util.Map;
import java.util.Objects;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** The JDK's {@code HttpServer}. Its module may be absent, so only {@link JdkExchange} uses it. */
public final class JdkServerIntegration extends ServerIntegration {
  private static final String BEGINS = "exchange begins";
  private static final String RETURNS = "exchange's handler returns";
  private static final String ANSWERS = "exchange answers";
  private static final String ENDS = "exchange ends";

  public JdkServerIntegration() {
    super(IntegrationName.JDK_HTTPSERVER, "The JDK's HttpServer");
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.InJdk("com.sun.net.httpserver.Filter$Chain", named("doFilter"), Chain.class),
        new Hook.InJdk("sun.net.httpserver.ExchangeImpl", named("sendResponseHeaders"), Head.class),
        new Hook.InJdk("sun.net.httpserver.PlaceholderOutputStream", named("close"), Body.class));
  }

  @Override
  public Map<String, Hook.Handler> handlers() {
    return Map.of(
        BEGINS, (exchange, unused) -> JdkExchange.begin(exchange),
        RETURNS, (begun, error) -> ((JdkExchange) begun).returned((Throwable) error),
        ANSWERS,
            (body, head) -> {
              long[] statusAndLength = (long[]) Objects.requireNonNull(head);
              JdkExchange.answers(body, (int) statusAndLength[0], statusAndLength[1]);
              return null;
            },
        ENDS,
            (body, unused) -> {
              JdkExchange.end(body);
              return null;
            });
  }

  /** Each filter enters the chain again, and the server's own filters have a second chain. */
  static final class Chain {
    private Chain() {}

    @Advice.OnMethodEnter
    static @Nullable Object enter(
        @Advice.FieldValue("iter") ListIterator<?> filters,
        @Advice.FieldValue("handler") @Nullable Object last,
        @Advice.Argument(0) Object exchange) {
      boolean isOutermost =
          !filters.hasPrevious()
              && last != null
              && last.getClass()
                  .getName()
                  .equals("sun.net.httpserver.ServerImpl$Exchange$LinkHandler");
      return isOutermost ? HoldfireLink.agent.handle(BEGINS, exchange, null) : null;
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class)
    @SuppressWarnings("UnusedVariable") // Assigning the error changes what the method throws.
    static void exit(
        @Advice.Enter @Nullable Object begun,
        @Advice.Thrown(readOnly = false) @Nullable Throwable error) {
      if (begun != null
          && HoldfireLink.agent.handle(RETURNS, begun, error) instanceof Boolean isAnswered
          && isAnswered) {
        error = null;
      }
    }
  }

  static final class Head {
    private Head() {}

    @Advice.OnMethodEnter
    static void enter(
        @Advice.FieldValue("uos_orig") @Nullable Object body,
        @Advice.Argument(0) int status,
        @Advice.Argument(1) long length) {
      if (body != null) {
        HoldfireLink.agent.handle(ANSWERS, body, new long[] {status, length});
      }
    }
  }

  static final class Body {
    private Body() {}

    @Advice.OnMethodEnter
    static void enter(@Advice.This Object body) {
      HoldfireLink.agent.handle(ENDS, body, null);
    }
  }
}
