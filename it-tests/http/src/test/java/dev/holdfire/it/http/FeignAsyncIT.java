package dev.holdfire.it.http;

import feign.AsyncFeign;
import feign.Target;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;

class FeignAsyncIT extends ClientCases {
  interface AsyncApi extends FeignIT.Api<CompletableFuture<String>> {}

  @Override
  Client newClient() {
    AsyncApi api =
        AsyncFeign.builder()
            .retryer(FeignIT.prompt())
            .target(Target.EmptyTarget.create(AsyncApi.class));
    return request ->
        FeignIT.statusOf(
            () -> {
              try {
                return FeignIT.call(api, request).get();
              } catch (ExecutionException failed) {
                throw failed.getCause() instanceof Exception cause ? cause : failed;
              }
            });
  }

  /** {@code HttpURLConnection} knows no PATCH. */
  @Override
  List<String> writingMethods() {
    return List.of("POST", "PUT", "DELETE");
  }

  @Override
  Set<Fault> resendsAfter(String method) {
    return EnumSet.allOf(Fault.class);
  }

  @Override
  boolean followsRedirects() {
    return false;
  }
}
