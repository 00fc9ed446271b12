package dev.holdfire.it.http;

import java.net.http.HttpClient;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.springframework.http.client.JdkClientHttpRequestFactory;

@Tag("slow")
class RestClientOverJdkIT extends ClientCases {
  @Override
  Client newClient() {
    HttpClient pool = new JdkClientIT().builder().build();
    return request -> {
      JdkClientHttpRequestFactory factory = new JdkClientHttpRequestFactory(pool);
      factory.setReadTimeout(request.timeout());
      return RestClientIT.send(factory, request);
    };
  }

  @Override
  Set<Fault> resendsAfter(String method) {
    return Set.of(Fault.LOST, Fault.RESET);
  }
}
