package dev.holdfire.it.http;

import java.util.Set;
import org.apache.http.impl.client.LaxRedirectStrategy;
import org.apache.http.impl.nio.client.CloseableHttpAsyncClient;
import org.apache.http.impl.nio.client.HttpAsyncClients;
import org.apache.http.impl.nio.reactor.IOReactorConfig;

class Apache4AsyncIT extends ClientCases {
  @Override
  boolean repeatsStatus() {
    return false;
  }

  @Override
  Client newClient() {
    CloseableHttpAsyncClient client =
        HttpAsyncClients.custom()
            .setRedirectStrategy(LaxRedirectStrategy.INSTANCE)
            .setDefaultIOReactorConfig(
                IOReactorConfig.custom().setIoThreadCount(1).setSelectInterval(20).build())
            .build();
    closing(client).start();
    return request ->
        client.execute(Apache4IT.of(request), null).get().getStatusLine().getStatusCode();
  }

  @Override
  Set<Fault> resendsAfter(String method) {
    return Set.of();
  }

  @Override
  boolean watchesIdleConnections() {
    return true;
  }
}
