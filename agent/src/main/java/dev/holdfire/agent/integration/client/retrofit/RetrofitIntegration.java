package dev.holdfire.agent.integration.client.retrofit;

import static net.bytebuddy.matcher.ElementMatchers.isConstructor;
import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.namedOneOf;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;

/** Notices a write whose request is sent after it has ended, as an unknown call adapter does. */
public final class RetrofitIntegration implements Integration {
  private static final String CALL = "retrofit2.OkHttpCall";

  @Override
  public IntegrationName name() {
    return IntegrationName.RETROFIT;
  }

  @Override
  public String library() {
    return "Retrofit";
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.Around(CALL, isConstructor(), LateRequestAdvice.Created.class),
        new Hook.Around(CALL, named("clone"), LateRequestAdvice.Cloned.class),
        new Hook.Around(CALL, namedOneOf("execute", "enqueue"), LateRequestAdvice.Sent.class));
  }
}
