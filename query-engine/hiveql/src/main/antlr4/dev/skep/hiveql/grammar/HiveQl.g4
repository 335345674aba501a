// HiveQL, as Hive 1.2 to 4.0 write it.
grammar HiveQl;

options { caseInsensitive = true; }

// Keywords have no lexer rules, which keeps the lexer small and quick to load: Tokens gives each
// IDENTIFIER that spells one its type.
tokens {
    ADD, AFTER, ALL, ALTER, ANALYZE, AND, ANTI, ANY, ARRAY, AS, ASC, BETWEEN, BOTH, BUCKET,
    BUCKETS, BY, CASCADE, CASE, CAST, CHANGE, CHECK, CLUSTER, CLUSTERED, COLLECTION, COLUMN,
    COLUMNS, COMMENT, COMPUTE, CONCATENATE, CONF, CONSTRAINT, CREATE, CROSS, CUBE, CURRENT,
    CURRENT_DATE, CURRENT_TIMESTAMP, DATA, DATABASE, DATABASES, DATE, DAY, DAYS, DBPROPERTIES,
    DEFAULT, DEFINED, DELETE, DELIMITED, DESC, DESCRIBE, DIRECTORIES, DIRECTORY, DISABLE, DISTINCT,
    DISTRIBUTE, DIV, DROP, ELSE, ENABLE, END, ENFORCED, ESCAPED, EXCEPT, EXCHANGE, EXISTS,
    EXPLAIN, EXTENDED, EXTERNAL, EXTRACT, FALSE, FIELDS, FILEFORMAT, FIRST, FOLLOWING, FOR, FORCE,
    FOREIGN, FORMAT, FORMATTED, FROM, FULL, FUNCTION, FUNCTIONS, GROUP, GROUPING, HAVING, HOUR,
    HOURS, IF, IGNORE, IN, INNER, INPATH, INPUTFORMAT, INSERT, INTERSECT, INTERVAL, INTO, IS,
    ITEMS, JOIN, KEY, KEYS, LAST, LATERAL, LEADING, LEFT, LIKE, LIMIT, LINES, LOAD, LOCAL,
    LOCATION, MACRO, MANAGED, MANAGEDLOCATION, MAP, MATCHED, MERGE, MINUS, MINUTE, MINUTES,
    MONTH, MONTHS, MSCK,
    NORELY, NOSCAN, NOT, NOVALIDATE, NULL, NULLS, OF, OFFSET, ON, OR, ORDER, OUT, OUTER,
    OUTPUTFORMAT, OVER, OVERWRITE, OWNER, PARTITION, PARTITIONED, PARTITIONS, PERCENT, PRECEDING,
    PRECISION, PRIMARY, PURGE, QUALIFY, RANGE, RECOVER, REDUCE, REFERENCES, REGEXP, RELOAD, RELY,
    RENAME, REPAIR, REPLACE, RESPECT, RESTRICT, RIGHT, RLIKE, ROLLUP, ROW, ROWS, SCHEMA, SCHEMAS,
    SECOND, SECONDS, SELECT, SEMI, SERDE, SERDEPROPERTIES, SET, SETS, SHOW, SKEWED, SOME, SORT,
    SORTED, STATISTICS, STORED, STRUCT, SYNC, TABLE, TABLES, TABLESAMPLE, TBLPROPERTIES,
    TEMPORARY, TERMINATED, THEN, TIMESTAMP, TIMESTAMPLOCALTZ, TO, TOUCH, TRAILING, TRANSACTIONAL,
    TRANSFORM, TRUE,
    TRUNCATE, UNBOUNDED, UNION, UNIQUE, UNKNOWN, UNSET, UPDATE, USE, USING, VALIDATE, VALUES, VIEW, VIEWS,
    WHEN, WHERE, WINDOW, WITH, WITHIN, YEAR, YEARS
}

singleStatement : statement ';'? EOF ;
singleQuery : query ';'? EOF ;
singleExpression : expression EOF ;
singleType : type EOF ;

// ---- Statements. SET, RESET, ADD, LIST and DELETE are not SQL: see Commands.

statement
    : EXPLAIN modes+=(EXTENDED | FORMATTED | IDENTIFIER)* explainable
    | explainable
    ;

explainable : dataStatement | rowChange | definition | alterTable | show ;

dataStatement
    : outer=with? (queryBody | insertTarget inner=with? queryBody | FROM from (insertBranch+ | select selectClauses ordering))
    ;

insertBranch : insertTarget select lateralView* selectClauses ordering ;

insertTarget
    : INSERT (OVERWRITE TABLE | INTO TABLE?) qualifiedName partitionSpec? ifNotExists? identifierList? #tableTarget
    | INSERT OVERWRITE LOCAL? DIRECTORY STRING rowFormat? storedAs?                     #directoryTarget
    ;

rowChange
    : UPDATE qualifiedName assignments (WHERE expression)?                              #updateRows
    | DELETE FROM qualifiedName (WHERE expression)?                                     #deleteRows
    | MERGE INTO qualifiedName (AS? identifier)? USING relation ON expression
      (whenMatched+ whenNotMatched? | whenNotMatched)                                   #mergeRows
    ;

assignments : SET assignment (',' assignment)* ;
assignment : identifier '=' expression ;
whenMatched : WHEN MATCHED (AND expression)? THEN (UPDATE assignments | DELETE) ;
whenNotMatched : WHEN NOT MATCHED (AND expression)? THEN INSERT identifierList? VALUES expressionList ;

definition
    : USE identifier                                                                    #use
    | CREATE (DATABASE | SCHEMA) ifNotExists? identifier comment? location?
      (MANAGEDLOCATION managed=STRING)? (WITH DBPROPERTIES properties)?                 #createDatabase
    | ALTER (DATABASE | SCHEMA) identifier SET (DBPROPERTIES properties | location | owner) #alterDatabase
    | DROP (DATABASE | SCHEMA) ifExists? identifier (RESTRICT | CASCADE)?               #dropDatabase
    | CREATE TEMPORARY? (EXTERNAL | MANAGED | TRANSACTIONAL)? TABLE ifNotExists? name=qualifiedName
      (LIKE like=qualifiedName | '(' tableElement (',' tableElement)* ')')?
      comment? partitionedBy? bucketing? skewedBy? rowFormat? storedAs? location?
      (TBLPROPERTIES properties)? (AS query)?                                           #createTable
    | CREATE (OR REPLACE)? VIEW ifNotExists? qualifiedName ('(' viewColumn (',' viewColumn)* ')')?
      comment? (TBLPROPERTIES properties)? (PARTITIONED ON identifierList)? AS query    #createView
    | DROP (TABLE | VIEW) ifExists? qualifiedName PURGE?                                #dropTable
    | TRUNCATE TABLE? qualifiedName partitionSpec? FORCE?                               #truncate
    | MSCK REPAIR? TABLE qualifiedName ((ADD | DROP | SYNC) PARTITIONS)?                #repair
    | ANALYZE TABLE qualifiedName partitionSpec? COMPUTE STATISTICS
      (NOSCAN | FOR COLUMNS (identifier (',' identifier)*)?)?                           #analyze
    | LOAD DATA LOCAL? INPATH STRING OVERWRITE? INTO TABLE qualifiedName partitionSpec? #load
    | CREATE TEMPORARY? FUNCTION qualifiedName AS STRING (USING resource (',' resource)*)? #createFunction
    | DROP TEMPORARY? FUNCTION ifExists? qualifiedName                                  #dropFunction
    | RELOAD (FUNCTION | FUNCTIONS)?                                                    #reloadFunctions
    | CREATE TEMPORARY MACRO identifier '(' (column (',' column)*)? ')' expression      #createMacro
    | DROP TEMPORARY MACRO ifExists? identifier                                         #dropMacro
    ;

alterTable
    : ALTER TABLE qualifiedName (partitionSpec? change | RECOVER PARTITIONS)
    | ALTER VIEW qualifiedName (change | AS query)
    ;

change
    : RENAME TO (partitionSpec | qualifiedName)                                         #rename
    | (ADD | REPLACE) COLUMNS '(' column (',' column)* ')' (RESTRICT | CASCADE)?        #addColumns
    | CHANGE COLUMN? old=identifier constrainedColumn
      (FIRST | AFTER after=identifier)? (RESTRICT | CASCADE)?                           #changeColumn
    | PARTITION COLUMN '(' column ')'                                                   #changePartitionColumn
    | SET TBLPROPERTIES properties                                                      #setProperties
    | UNSET (TBLPROPERTIES | SERDEPROPERTIES) ifExists? '(' STRING (',' STRING)* ')'    #unsetProperties
    | SET (SERDE STRING (WITH SERDEPROPERTIES properties)? | SERDEPROPERTIES properties) #setSerde
    | SET FILEFORMAT fileFormat (SERDE STRING)?                                         #setFileFormat
    | SET location                                                                      #setLocation
    | (bucketing | NOT CLUSTERED | NOT SORTED)                                          #setBucketing
    | INTO INTEGER BUCKETS                                                              #setBucketCount
    | ADD ifNotExists? newPartition (','? newPartition)*                                #addPartitions
    | DROP ifExists? partitionFilter (',' partitionFilter)* PURGE?                      #dropPartitions
    | EXCHANGE partitionSpec WITH TABLE qualifiedName                                   #exchangePartition
    | ADD tableConstraint                                                               #addConstraint
    | DROP CONSTRAINT identifier                                                        #dropConstraint
    | UPDATE STATISTICS (FOR COLUMN identifier)? SET properties comment?                #updateStatistics
    | CONCATENATE                                                                       #concatenate
    | (TOUCH partitionSpec? | skewedBy | NOT SKEWED | NOT STORED AS DIRECTORIES | SET owner) #advice
    ;

show
    : SHOW (DATABASES | SCHEMAS) pattern?                                               #showDatabases
    | SHOW (EXTENDED? TABLES | VIEWS) ((FROM | IN) identifier)? pattern?                #showTables
    | SHOW SORTED? COLUMNS (FROM | IN) qualifiedName ((FROM | IN) identifier)? pattern? #showColumns
    | SHOW PARTITIONS qualifiedName partitionSpec? (WHERE expression)? orderBy? limit?  #showPartitions
    | SHOW TBLPROPERTIES qualifiedName ('(' STRING ')')?                                #showProperties
    | SHOW CREATE (TABLE qualifiedName | (DATABASE | SCHEMA) identifier)                #showCreate
    | SHOW CONF STRING                                                                  #showSetting
    | SHOW FUNCTIONS pattern?                                                           #showFunctions
    | (DESC | DESCRIBE) (DATABASE | SCHEMA) EXTENDED? identifier                        #describeDatabase
    | (DESC | DESCRIBE) FUNCTION EXTENDED? (name+=~(';' | EXTENDED))+                   #describeFunction
    | (DESC | DESCRIBE) (EXTENDED | FORMATTED)? qualifiedName partitionSpec?
      (identifier ('.' identifier)*)?                                                   #describeTable
    ;

pattern : LIKE? (STRING | identifier) ;
ifExists : IF EXISTS ;
ifNotExists : IF NOT EXISTS ;
comment : COMMENT STRING ;
location : LOCATION STRING ;
owner : OWNER (IDENTIFIER | GROUP) identifier ;
properties : '(' property (',' property)* ')' ;
property : STRING ('=' STRING)? ;
resource : kind=IDENTIFIER STRING ;
viewColumn : identifier comment? ;

tableElement : tableConstraint | constrainedColumn ;
constrainedColumn : identifier type columnConstraint* comment? ;
column : identifier type comment? ;

columnConstraint
    : (CONSTRAINT identifier)?
      (NOT NULL | DEFAULT operand | CHECK '(' expression ')' | PRIMARY KEY | UNIQUE | references)
      constraintOptions
    ;

tableConstraint
    : (CONSTRAINT identifier)?
      (CHECK '(' expression ')' | (PRIMARY KEY | UNIQUE) identifierList | FOREIGN KEY identifierList references)
      constraintOptions
    ;

references : REFERENCES qualifiedName identifierList ;
constraintOptions : (ENABLE | DISABLE | NOT? ENFORCED)? (VALIDATE | NOVALIDATE)? (RELY | NORELY)? ;

partitionedBy : PARTITIONED BY (identifierList | '(' constrainedColumn (',' constrainedColumn)* ')') ;

bucketing
    : CLUSTERED BY identifierList (SORTED BY '(' sortColumn (',' sortColumn)* ')')? INTO INTEGER BUCKETS
    ;

sortColumn : identifier (ASC | DESC)? (NULLS (FIRST | LAST))? ;
skewedBy : SKEWED BY identifierList ON expressionList (STORED AS DIRECTORIES)? ;

rowFormat
    : ROW FORMAT SERDE serde=STRING (WITH SERDEPROPERTIES properties)?
    | ROW FORMAT DELIMITED
      (FIELDS TERMINATED BY fields=STRING (ESCAPED BY escape=STRING)?)?
      (COLLECTION ITEMS TERMINATED BY items=STRING)?
      (MAP KEYS TERMINATED BY keys=STRING)?
      (LINES TERMINATED BY lines=STRING)?
      (NULL DEFINED AS nullText=STRING)?
    ;

storedAs : STORED AS fileFormat ;
fileFormat : INPUTFORMAT STRING OUTPUTFORMAT STRING | IDENTIFIER ;

partitionSpec : PARTITION '(' partitionValue (',' partitionValue)* ')' ;
partitionValue : identifier ('=' constant)? ;
newPartition : partitionSpec location? ;
partitionFilter : PARTITION '(' partitionCondition (',' partitionCondition)* ')' ;
partitionCondition
    : identifier operator=('=' | '==' | '<>' | '!=' | '<' | '<=' | '>' | '>=' | LIKE) constant
    ;
constant : (DATE | TIMESTAMP)? STRING+ | '-'? (INTEGER | NUMBER) | TRUE | FALSE ;

// ---- Queries

query : with? queryBody ;
with : WITH namedQuery (',' namedQuery)* ;
namedQuery : identifier identifierList? AS '(' query ')' ;
queryBody : queryTerm (setOperator queryTerm)* ordering ;
setOperator : kind=(UNION | INTERSECT | EXCEPT | MINUS) (ALL | DISTINCT)? ;
queryTerm : (select (FROM from)? | FROM from select) selectClauses | values | '(' query ')' ;
values : VALUES valuesRow (',' valuesRow)* ;
valuesRow : '(' cell (',' cell)* ')' ;

// A bare literal skips the expression rules, which makes a long VALUES list several times smaller.
cell : bare=(STRING | INTEGER | NUMBER | NULL | TRUE | FALSE) | expression (AS? identifier)? ;

select
    : SELECT HINT? (TRANSFORM '(' selectItem (',' selectItem)* ')' transform
                   | (ALL | DISTINCT)? selectItem (',' selectItem)*)
    | (MAP | REDUCE) selectItem (',' selectItem)* transform
    ;

selectItem : star | expression (AS (identifier | identifierList) | identifier)? ;
star : (identifier '.')* '*' ;

transform
    : before=rowFormat? USING STRING
      (AS ('(' transformColumn (',' transformColumn)* ')' | transformColumn (',' transformColumn)*))?
      after=rowFormat?
    ;

transformColumn : identifier type? ;

selectClauses
    : (WHERE where=expression)? groupBy? (HAVING having=expression)?
      (WINDOW namedWindow (',' namedWindow)*)? (QUALIFY qualify=expression)?
    ;

groupBy
    : GROUP BY
      ( kind=(ROLLUP | CUBE) expressionList
      | '(' ')'
      | groupingSets
      | expressions (WITH kind=(ROLLUP | CUBE) | groupingSets)?
      )
    ;

groupingSets : GROUPING SETS '(' groupingSet (',' groupingSet)* ')' ;
groupingSet : '(' ')' | expression ;

ordering : orderBy? (CLUSTER BY cluster=expressions)? (DISTRIBUTE BY distribute=expressions)? sortBy? limit? ;
orderBy : ORDER BY sortItem (',' sortItem)* ;
sortBy : SORT BY (sortItem (',' sortItem)* | '(' sortItem (',' sortItem)* ')') ;
sortItem : expression (ASC | DESC)? (NULLS (FIRST | LAST))? ;
limit : LIMIT (offset=INTEGER ',' count=INTEGER | count=INTEGER (OFFSET offset=INTEGER)?) ;

namedWindow : identifier AS window ;

window
    : identifier
    | '(' identifier?
      (CLUSTER BY cluster=expressions | ((PARTITION | DISTRIBUTE) BY partition=expressions)? (orderBy | sortBy)?)
      frame? ')'
    ;

frame : (ROWS | RANGE) (BETWEEN frameBound AND frameBound | frameBound) ;
frameBound : CURRENT ROW | (UNBOUNDED | INTEGER) (PRECEDING | FOLLOWING) ;

// ---- FROM

from : source join* ;
join : joinOperator source ((ON expression | USING identifierList) lateralView*)? ;

joinOperator
    : ',' | (INNER | CROSS | (LEFT | RIGHT | FULL) OUTER? | LEFT SEMI | LEFT? ANTI)? JOIN
    ;

source : relation lateralView* ;
lateralView : LATERAL VIEW OUTER? call identifier (AS identifier (',' identifier)*)? ;

relation
    : qualifiedName sample? (AS? identifier)?                                           #table
    | TABLE? '(' query ')' AS? identifier identifierList?                               #subquery
    | '(' from ')'                                                                      #nestedJoin
    ;

sample
    : TABLESAMPLE '('
      ( BUCKET bucket=INTEGER OUT OF outOf=INTEGER (ON expressions)?
      | amount=(INTEGER | NUMBER) (PERCENT | ROWS)
      | bytes=IDENTIFIER
      ) ')'
    ;

// ---- Expressions. Chains are loops, not recursion, so only brackets and CASE use the stack.

expressions : expression (',' expression)* ;
expressionList : '(' expressions ')' ;
expression : conjunction (OR conjunction)* ;
conjunction : predicate (AND predicate)* ;
predicate : negations+=(NOT | '!')* comparison equality* ;

equality
    : operator=('=' | '==' | '<>' | '!=' | '<=>') (quantified | comparison)             #equals
    | IS NOT? DISTINCT FROM comparison                                                  #isDistinct
    | IS NOT? what=(NULL | TRUE | FALSE | UNKNOWN)                                      #is
    ;

comparison : value test? ;

test
    : operator=('<' | '<=' | '>' | '>=') (quantified | value)                           #compare
    | (NOT | '!')? BETWEEN value AND value                                              #between
    | (NOT | '!')? IN ('(' query ')' | expressionList)                                  #in
    | (NOT | '!')? LIKE (ALL | ANY) expressionList                                      #quantifiedLike
    | (NOT | '!')? operator=(LIKE | RLIKE | REGEXP) value                               #like
    ;

quantified : (ALL | ANY | SOME) '(' query ')' ;

// ExpressionBuilder holds the precedence of these operators.
value : operand (operators+=('^' | '*' | '/' | '%' | DIV | '+' | '-' | '||' | '&' | '|') operand)* ;
operand : signs+=('+' | '-' | '~')* primary accessor* ;
accessor : '[' expression ']' | '.' identifier ;

primary
    : (INTERVAL '(' expression ')' | INTERVAL? span | '(' span ')') intervalUnit        #interval
    | STRING+                                                                           #string
    | (INTEGER | NUMBER | NULL | TRUE | FALSE)                                          #literal
    | (DATE | TIMESTAMP | TIMESTAMPLOCALTZ) STRING                                      #typedLiteral
    | (CURRENT_DATE | CURRENT_TIMESTAMP) ('(' ')')?                                     #now
    | CASE subject=expression? when+ (ELSE otherwise=expression)? END                   #case
    | CAST '(' expression AS type (FORMAT STRING)? ')'                                  #cast
    | EXTRACT '(' identifier FROM expression ')'                                        #extract
    | EXISTS '(' query ')'                                                              #exists
    | call                                                                              #function
    | identifier                                                                        #name
    | '(' query ')'                                                                     #scalarSubquery
    | expressionList                                                                    #parenthesized
    ;

span : STRING | INTEGER ;
when : WHEN expression THEN expression ;

intervalUnit
    : YEAR TO MONTH | DAY TO SECOND
    | YEAR | MONTH | DAY | HOUR | MINUTE | SECOND | YEARS | MONTHS | DAYS | HOURS | MINUTES | SECONDS
    ;

// The special forms of TRIM, SUBSTRING and FLOOR share this rule, so no argument is read twice.
call
    : (database=identifier '.')? functionName '('
      ( side=(LEADING | TRAILING | BOTH) characters=expression? FROM subject=expression
      | (ALL | DISTINCT)? argument (',' argument)*
        (FROM subject=expression (FOR length=expression)? | TO unit=identifier)?
      )?
      nullTreatment? ')' nullTreatment? (WITHIN GROUP '(' orderBy ')')? (OVER window)?
    ;

argument : star | expression ;
nullTreatment : (IGNORE | RESPECT) NULLS ;
functionName : identifier | IF | LEFT | RIGHT | GROUPING ;

type
    : ARRAY '<' type '>'                                                                #arrayType
    | MAP '<' type ',' type '>'                                                         #mapType
    | STRUCT '<' field (',' field)* '>'                                                 #structType
    | name=(IDENTIFIER | DATE | TIMESTAMP | TIMESTAMPLOCALTZ) PRECISION?
        ('(' INTEGER (',' INTEGER)? ')')? (WITH LOCAL? time=IDENTIFIER zone=IDENTIFIER)? #primitiveType
    ;

field : identifier ':' type comment? ;

// ---- Names

qualifiedName : identifier ('.' identifier)? ;
identifierList : '(' identifier (',' identifier)* ')' ;

// Keywords that can be told from names. Dialect refuses those that the user's Hive reserves.
identifier
    : IDENTIFIER | QUOTED_IDENTIFIER
    | ADD | AFTER | ALTER | ANALYZE | ANTI | ANY | ARRAY | ASC | BOTH | BUCKET | BUCKETS | CASCADE
    | CHANGE | CHECK | CLUSTER | CLUSTERED | COLLECTION | COLUMNS | COMMENT | COMPUTE
    | CONCATENATE | CONF | CONSTRAINT | CREATE | CUBE | CURRENT | DATA | DATABASES | DATE | DAY | DAYS
    | DBPROPERTIES | DEFAULT | DEFINED | DELETE | DELIMITED | DESC | DESCRIBE | DIRECTORIES | DIRECTORY
    | DISABLE | DISTRIBUTE | DROP | ENABLE | ENFORCED | ESCAPED | EXCHANGE | EXPLAIN | EXTERNAL
    | EXTRACT | FIELDS | FILEFORMAT | FIRST | FOLLOWING | FOR | FORCE | FOREIGN | FORMAT
    | FORMATTED | FUNCTIONS | HOUR | HOURS | IGNORE | INPATH | INPUTFORMAT | ITEMS | KEY | KEYS
    | LAST | LEADING | LIMIT | LINES | LOAD | LOCAL | LOCATION | MACRO | MANAGED | MANAGEDLOCATION
    | MAP | MATCHED | MERGE | MINUTE | MINUTES | MONTH | MONTHS | MSCK | NORELY | NOSCAN | NOVALIDATE | NULLS | OF
    | OFFSET | OUT | OUTPUTFORMAT | OVERWRITE | OWNER | PARTITIONED | PARTITIONS | PERCENT | PRECEDING
    | PRECISION | PRIMARY | PURGE | QUALIFY | RANGE | RECOVER | REFERENCES | RELOAD | RELY
    | RENAME | REPAIR | REPLACE | RESPECT | RESTRICT | ROLLUP | ROW | ROWS | SCHEMA | SCHEMAS
    | SECOND | SECONDS | SEMI | SERDE | SERDEPROPERTIES | SET | SETS | SHOW | SKEWED | SOME | SORT
    | SORTED | STATISTICS | STORED | STRUCT | SYNC | TABLES | TBLPROPERTIES | TEMPORARY
    | TERMINATED | TIMESTAMP | TIMESTAMPLOCALTZ | TO | TOUCH | TRAILING | TRANSACTIONAL
    | TRUNCATE | UNBOUNDED
    | UNIQUE | UNKNOWN | UNSET | UPDATE | USE | VALIDATE | VALUES | VIEW | VIEWS | WITHIN | YEAR | YEARS
    ;

// ---- Lexer

OPEN : '(' ;
CLOSE : ')' ;
OPEN_SQUARE : '[' ;
CLOSE_SQUARE : ']' ;
LESS_THAN : '<' ;
GREATER_THAN : '>' ;
COMMA : ',' ;
DOT : '.' ;
BANG : '!' ;

// As in Hive, quoted pieces that touch are one literal, so 'it''s' is its.
STRING : ('\'' (~['\\] | '\\' .)* '\'' | '"' (~["\\] | '\\' .)* '"')+ ;
INTEGER : DIGIT+ ;
NUMBER : DIGIT+ [LSY] | DIGIT+ ('.' DIGIT*)? ('E' [+-]? DIGIT+)? ('BD' | 'D' | 'F')? ;
IDENTIFIER : [A-Z0-9_]+ ;
QUOTED_IDENTIFIER : '`' (~'`' | '``')+ '`' ;
HINT : '/*+' .*? '*/' ;
LINE_COMMENT : '--' ~[\r\n]* -> skip ;
BLOCK_COMMENT : '/*' .*? '*/' -> skip ;
SPACE : [\p{White_Space}]+ -> skip ; // with the no-break and wide spaces that pasting leaves
STRAY : . ;

fragment DIGIT : [0-9] ;
