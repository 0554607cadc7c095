package basalt.gateway.http;

import basalt.api.Database;
import basalt.gateway.rows.RegionKeys;
import basalt.gateway.rows.Scanners;
import basalt.gateway.thin.ThinConnections;
import basalt.sql.SqlEngine;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** What all requests share. */
public record Services(
    Scanners scanners,
    ThinConnections thinConnections,
    Function<Database, SqlEngine> engines,
    BooleanSupplier isReady,
    SignIns signIns,
    RegionKeys regionKeys,
    Addresses addresses) {}
