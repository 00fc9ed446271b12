package dev.holdfire.agent.integration.retry.micronaut;

import static dev.holdfire.agent.weave.hook.Hook.When.AFTER;
import static dev.holdfire.agent.weave.hook.Hook.When.BEFORE;
import static net.bytebuddy.matcher.ElementMatchers.fieldType;
import static net.bytebuddy.matcher.ElementMatchers.named;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;
import net.bytebuddy.description.type.TypeDescription;

/** Version 4, whose loops are in the interceptor itself. */
public final class Micronaut4Integration implements Integration {
  private static final String INTERCEPTOR =
      MicronautIntegration.PACKAGE + "DefaultRetryInterceptor";

  @Override
  public IntegrationName name() {
    return IntegrationName.MICRONAUT;
  }

  @Override
  public String library() {
    return MicronautIntegration.LIBRARY;
  }

  @Override
  public boolean appliesTo(TypeDescription interceptor) {
    return interceptor
        .getDeclaredFields()
        .filter(fieldType(named(MicronautIntegration.RUNNER)))
        .isEmpty();
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.Around(INTERCEPTOR, named("intercept"), CallAdvice.Call.class),
        inBlockingLoop(BEFORE, "interceptResult", "attemptBegins"),
        inBlockingLoop(AFTER, "interceptResult", "libraryRuns"),
        inBlockingLoop(BEFORE, "getCapturedException", "libraryRuns"),
        new Hook.Around(INTERCEPTOR, named("retryCompletable"), CallAdvice.Callback4.class),
        MicronautIntegration.completing(INTERCEPTOR, "complete"),
        MicronautIntegration.completing(INTERCEPTOR, "completeExceptionally"),
        new Hook.AtCall(
            INTERCEPTOR, named("intercept"), AFTER, "from", PublisherAdvice.class, "attempts"),
        MicronautIntegration.resuming(INTERCEPTOR));
  }

  private static Hook inBlockingLoop(Hook.When when, String called, String advice) {
    return new Hook.AtCall(INTERCEPTOR, named("retrySync"), when, called, CallAdvice.class, advice);
  }
}
