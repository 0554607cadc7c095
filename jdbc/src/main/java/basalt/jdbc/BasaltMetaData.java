package basalt.jdbc;

import static java.util.Objects.requireNonNullElse;

import basalt.sql.syntax.Tokens;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.AvaticaDatabaseMetaData;
import org.jspecify.annotations.Nullable;

/** What the database has and can do. The lists are queries of the schema SYSTEM. */
final class BasaltMetaData extends AvaticaDatabaseMetaData {
  private static final String NO_TEXT = "CAST(NULL AS VARCHAR)";
  private static final String NO_NUMBER = "CAST(NULL AS INTEGER)";
  private static final String TABLE = NO_TEXT + " TABLE_CAT, TABLE_SCHEM, TABLE_NAME, ";

  /** Null fits all schemas, and the empty string only the default one. */
  private static final String SCHEMA_IS_LIKE =
      "(:1 OR TABLE_SCHEM LIKE :2 OR TABLE_SCHEM IS NULL AND (:2 IS NULL OR :2 = '%'))";

  /** A catalog is a tenant. Null fits all, and the empty string only what no tenant has. */
  private static final String TENANT_IS = "(:6 OR TENANT_ID IS NOT DISTINCT FROM :7)";

  private static final String OF_TENANT = "TENANT_ID TABLE_CAT, TABLE_SCHEM, TABLE_NAME, ";
  private static final String TABLE_IS =
      "(:1 OR TABLE_SCHEM IS NOT DISTINCT FROM :2) AND TABLE_NAME = :3";

  private final AvaticaConnection connection;

  BasaltMetaData(AvaticaConnection connection) {
    super(connection);
    this.connection = connection;
  }

  private ResultSet query(String sql, @Nullable Object... parameters) throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    for (int i = 0; i < parameters.length; i++) {
      statement.setObject(i + 1, parameters[i]);
    }
    statement.closeOnCompletion();
    return statement.executeQuery();
  }

  private static String nulls(String value, String... names) {
    return Arrays.stream(names).map(name -> value + " " + name).collect(Collectors.joining(", "));
  }

  private static String all(@Nullable String pattern) {
    return requireNonNullElse(pattern, "%");
  }

  @Override
  public ResultSet getCatalogs() throws SQLException {
    return query(
        "SELECT DISTINCT TENANT_ID TABLE_CAT FROM SYSTEM.CATALOG WHERE TENANT_ID IS NOT NULL");
  }

  @Override
  public ResultSet getSchemas(@Nullable String catalog, @Nullable String schemas)
      throws SQLException {
    return query(
        "SELECT TABLE_SCHEM, "
            + NO_TEXT
            + " TABLE_CATALOG FROM SYSTEM.SCHEMAS WHERE TABLE_SCHEM LIKE ? ORDER BY 1",
        all(schemas));
  }

  @Override
  public ResultSet getTableTypes() throws SQLException {
    return query(
        "SELECT C1 TABLE_TYPE FROM (VALUES 'INDEX', 'SEQUENCE', 'SYSTEM TABLE', 'TABLE', 'VIEW')");
  }

  @Override
  public ResultSet getTables(
      @Nullable String catalog,
      @Nullable String schemas,
      @Nullable String tables,
      String @Nullable [] types)
      throws SQLException {
    String[] wanted =
        types == null || types.length == 0
            ? new String[] {"INDEX", "SYSTEM TABLE", "TABLE", "VIEW"}
            : types;
    return query(
        "SELECT "
            + OF_TENANT
            + "TABLE_TYPE, "
            + nulls(
                NO_TEXT,
                "REMARKS",
                "TYPE_CAT",
                "TYPE_SCHEM",
                "TYPE_NAME",
                "SELF_REFERENCING_COL_NAME",
                "REF_GENERATION")
            + """
            , SALT_BUCKETS, INDEXSTATENAME(INDEX_STATE) INDEX_STATE, IMMUTABLE_ROWS, MULTI_TENANT,
              VIEW_STATEMENT, SQLINDEXTYPE(INDEX_TYPE) INDEX_TYPE, TRANSACTIONAL, GUIDE_POSTS_WIDTH
            FROM (SELECT TENANT_ID, TABLE_SCHEM, TABLE_NAME, SQLTABLETYPE(TABLE_TYPE) TABLE_TYPE,
                SALT_BUCKETS, INDEX_STATE, IMMUTABLE_ROWS, MULTI_TENANT, VIEW_STATEMENT, INDEX_TYPE,
                TRANSACTIONAL, GUIDE_POSTS_WIDTH FROM SYSTEM.CATALOG
              UNION ALL SELECT TENANT_ID, SEQUENCE_SCHEMA, SEQUENCE_NAME, 'SEQUENCE', NULL, NULL, NULL,
                NULL, NULL, NULL, NULL, NULL FROM SYSTEM."SEQUENCE" WHERE :5)
            WHERE TABLE_NAME LIKE :3 AND TABLE_TYPE = ANY(:4) AND
            """
            + SCHEMA_IS_LIKE
            + " AND "
            + TENANT_IS
            + " ORDER BY 4, 1, 2, 3",
        schemas == null,
        schemas,
        all(tables),
        connection.createArrayOf("VARCHAR", wanted),
        Arrays.asList(wanted).contains("SEQUENCE"),
        catalog == null,
        catalog);
  }

  @Override
  public ResultSet getColumns(
      @Nullable String catalog,
      @Nullable String schemas,
      @Nullable String tables,
      @Nullable String columns)
      throws SQLException {
    // As in Phoenix, a pattern for the family may come before a point.
    int point = all(columns).indexOf('.');
    return query(
        "SELECT "
            + OF_TENANT
            + """
            COLUMN_NAME, SQL_DATA_TYPE DATA_TYPE, TYPE_NAME, COLUMN_SIZE, BUFFER_LENGTH,
              DECIMAL_DIGITS, 10 NUM_PREC_RADIX, NULLABLE, REMARKS, COLUMN_DEF, SQL_DATA_TYPE,
              SQL_DATETIME_SUB, CHAR_OCTET_LENGTH, ORDINAL_POSITION,
              CASE NULLABLE WHEN 0 THEN 'NO' ELSE 'YES' END IS_NULLABLE, SCOPE_CATALOG, SCOPE_SCHEMA,
              SCOPE_TABLE, SOURCE_DATA_TYPE, 'NO' IS_AUTOINCREMENT, 'NO' IS_GENERATEDCOLUMN,
              COLUMN_FAMILY, KEY_SEQ, ARRAY_SIZE, DATA_TYPE TYPE_ID, VIEW_CONSTANT
            FROM SYSTEM.CATALOG WHERE TABLE_NAME LIKE :3
              AND (COLUMN_NAME LIKE :4 OR COLUMN_FAMILY LIKE :5 AND COLUMN_NAME LIKE COALESCE(:8, '%')) AND
            """
            + SCHEMA_IS_LIKE
            + " AND "
            + TENANT_IS
            + " ORDER BY 1, 2, 3, ORDINAL_POSITION",
        schemas == null,
        schemas,
        all(tables),
        all(columns),
        all(columns).substring(0, Math.max(0, point)),
        catalog == null,
        catalog,
        all(columns).substring(point + 1));
  }

  @Override
  public ResultSet getPrimaryKeys(@Nullable String catalog, @Nullable String schema, String table)
      throws SQLException {
    return query(
        "SELECT "
            + OF_TENANT
            + """
            COLUMN_NAME, KEY_SEQ, PK_NAME, CASE SORT_ORDER WHEN 1 THEN 'D' ELSE 'A' END ASC_OR_DESC,
              SQL_DATA_TYPE DATA_TYPE, TYPE_NAME, COLUMN_SIZE, DATA_TYPE TYPE_ID, VIEW_CONSTANT
            FROM SYSTEM.CATALOG WHERE KEY_SEQ > 0 AND
            """
            + TABLE_IS
            + " ORDER BY COLUMN_NAME",
        schema == null,
        schema,
        table);
  }

  @Override
  public ResultSet getIndexInfo(
      @Nullable String catalog,
      @Nullable String schema,
      String table,
      boolean onlyUnique,
      boolean approximate)
      throws SQLException {
    return query(
        "SELECT "
            + TABLE
            + "NOT IS_UNIQUE NON_UNIQUE, "
            + NO_TEXT
            + " INDEX_QUALIFIER, INDEX_NAME, CAST("
            + tableIndexOther
            + " AS SMALLINT) TYPE,"
            + " CAST(ORDINAL_POSITION AS SMALLINT) ORDINAL_POSITION, COLUMN_NAME, ASC_OR_DESC, "
            + nulls(NO_NUMBER, "CARDINALITY", "PAGES")
            + ", "
            + NO_TEXT
            + " FILTER_CONDITION FROM SYSTEM.INDEXES WHERE "
            + TABLE_IS
            + " AND (IS_UNIQUE OR NOT :4) ORDER BY 4, INDEX_NAME, 8",
        schema == null,
        schema,
        table,
        onlyUnique);
  }

  @Override
  public ResultSet getTypeInfo() throws SQLException {
    return query(
        "SELECT TYPE_NAME, DATA_TYPE, PRECISION, "
            + nulls(NO_TEXT, "LITERAL_PREFIX", "LITERAL_SUFFIX", "CREATE_PARAMS")
            + ", "
            + typeNullable
            + " NULLABLE, TYPE_NAME LIKE '%CHAR' CASE_SENSITIVE, "
            + typeSearchable
            + " SEARCHABLE, UNSIGNED_ATTRIBUTE, "
            + nulls("FALSE", "FIXED_PREC_SCALE", "AUTO_INCREMENT")
            + ", "
            + NO_TEXT
            + " LOCAL_TYPE_NAME, 0 MINIMUM_SCALE,"
            + " CASE TYPE_NAME WHEN 'DECIMAL' THEN PRECISION ELSE 0 END MAXIMUM_SCALE, "
            + nulls(NO_NUMBER, "SQL_DATA_TYPE", "SQL_DATETIME_SUB")
            + ", 10 NUM_PREC_RADIX FROM SYSTEM.TYPES ORDER BY DATA_TYPE, UNSIGNED_ATTRIBUTE");
  }

  @Override
  public boolean supportsTransactions() {
    return true;
  }

  @Override
  public int getDefaultTransactionIsolation() {
    return Connection.TRANSACTION_READ_COMMITTED;
  }

  @Override
  public boolean supportsTransactionIsolationLevel(int level) {
    return level == Connection.TRANSACTION_NONE
        || level == Connection.TRANSACTION_READ_UNCOMMITTED
        || level == Connection.TRANSACTION_READ_COMMITTED
        || level == Connection.TRANSACTION_REPEATABLE_READ
        || level == Connection.TRANSACTION_SERIALIZABLE;
  }

  @Override
  public boolean supportsSavepoints() {
    return true;
  }

  @Override
  public boolean supportsSelectForUpdate() {
    return true;
  }

  @Override
  public boolean supportsMultipleTransactions() {
    return true;
  }

  @Override
  public boolean supportsDataDefinitionAndDataManipulationTransactions() {
    return false;
  }

  @Override
  public boolean dataDefinitionIgnoredInTransactions() {
    return false;
  }

  @Override
  public boolean nullsAreSortedAtStart() {
    return true;
  }

  @Override
  public boolean nullsAreSortedAtEnd() {
    return false;
  }

  @Override
  public String getSQLKeywords() {
    return "UPSERT,ILIKE,LIMIT,OFFSET,INCLUDE,SPLIT,DUPLICATE,EXPLAIN";
  }

  @Override
  public int getMaxStatementLength() {
    return Tokens.MAX_CHARACTERS;
  }

  @Override
  public boolean supportsAlterTableWithAddColumn() {
    return true;
  }

  @Override
  public boolean supportsAlterTableWithDropColumn() {
    return true;
  }

  @Override
  public boolean supportsSubqueriesInQuantifieds() {
    return true;
  }

  @Override
  public boolean supportsBatchUpdates() {
    return true;
  }

  @Override
  public boolean supportsOpenCursorsAcrossCommit() {
    return true;
  }

  @Override
  public boolean supportsOpenCursorsAcrossRollback() {
    return true;
  }

  @Override
  public boolean supportsOpenStatementsAcrossCommit() {
    return true;
  }

  @Override
  public boolean supportsOpenStatementsAcrossRollback() {
    return true;
  }

  @Override
  public boolean isReadOnly() {
    return false;
  }

  @Override
  public boolean dataDefinitionCausesTransactionCommit() {
    return false;
  }

  @Override
  public boolean supportsDifferentTableCorrelationNames() {
    return false;
  }

  @Override
  public boolean supportsConvert() {
    return false;
  }

  @Override
  public boolean supportsANSI92EntryLevelSQL() {
    return false;
  }

  @Override
  public boolean supportsANSI92IntermediateSQL() {
    return false;
  }

  @Override
  public boolean supportsANSI92FullSQL() {
    return false;
  }

  @Override
  public boolean supportsCatalogsInDataManipulation() {
    return false;
  }

  @Override
  public boolean supportsCatalogsInTableDefinitions() {
    return false;
  }

  @Override
  public boolean ownUpdatesAreVisible(int type) {
    return false;
  }

  @Override
  public boolean ownDeletesAreVisible(int type) {
    return false;
  }

  @Override
  public boolean ownInsertsAreVisible(int type) {
    return false;
  }

  @Override
  public boolean othersUpdatesAreVisible(int type) {
    return false;
  }

  @Override
  public boolean othersDeletesAreVisible(int type) {
    return false;
  }

  @Override
  public boolean othersInsertsAreVisible(int type) {
    return false;
  }

  @Override
  public boolean updatesAreDetected(int type) {
    return false;
  }

  @Override
  public boolean deletesAreDetected(int type) {
    return false;
  }

  @Override
  public boolean insertsAreDetected(int type) {
    return false;
  }

  @Override
  public boolean supportsStoredFunctionsUsingCallSyntax() {
    return false;
  }

  @Override
  public boolean supportsDataManipulationTransactionsOnly() {
    return true;
  }

  @Override
  public boolean supportsResultSetHoldability(int holdability) {
    return holdability == ResultSet.HOLD_CURSORS_OVER_COMMIT;
  }
}
