package dev.holdfire.agent.integration.client;

import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.namedOneOf;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;
import java.util.stream.Stream;

/** Fetching credentials changes nothing, so inside a write it keeps its retries and is no trace. */
public final class CredentialsIntegration implements Integration {
  private static final String AWS = "software.amazon.awssdk.";
  private static final String GOOGLE = "com.google.auth.oauth2.";

  @Override
  public IntegrationName name() {
    return IntegrationName.CREDENTIALS;
  }

  @Override
  public String library() {
    return "Fetching credentials inside a write";
  }

  @Override
  public boolean isAuxiliary() {
    return true;
  }

  @Override
  public List<Hook> hooks() {
    return Stream.of(
            new Hook.Around(
                "org.springframework.security.oauth2.client.registration.ClientRegistration$ProviderDetails",
                named("getTokenUri"),
                TokenUriAdvice.class),
            // Every provider that fetches its credentials keeps them in one of these.
            new Hook.Around(
                AWS + "utils.cache.CachedSupplier", named("refreshCache"), HarmlessAdvice.class),
            new Hook.Around(
                AWS + "regions.util.HttpResourcesUtils",
                named("readResource"),
                HarmlessAdvice.class))
        .map(Hook::optional)
        .toList();
  }

  @Override
  public List<Hook.Around> hooksOnSubtypes() {
    return Stream.of("OAuth2Credentials", "GoogleCredentials", "ExternalAccountCredentials")
        .map(
            type ->
                new Hook.Around(
                    GOOGLE + type,
                    namedOneOf("refreshAccessToken", "idTokenWithAudience"),
                    HarmlessAdvice.class))
        .toList();
  }
}
