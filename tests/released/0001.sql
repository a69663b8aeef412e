PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE ledger_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT ledger_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO ledger_version VALUES('0001');
CREATE TABLE meta (
	name TEXT NOT NULL, 
	value TEXT NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO meta VALUES('zone','UTC');
INSERT INTO meta VALUES('encoding','cl100k_base_offline');
CREATE TABLE source_files (
	host TEXT NOT NULL, 
	path TEXT NOT NULL, 
	fingerprint TEXT NOT NULL, 
	version BIGINT NOT NULL, 
	cursor TEXT NOT NULL, 
	label TEXT NOT NULL, 
	estimated BIGINT NOT NULL, 
	PRIMARY KEY (host, path)
);
INSERT INTO source_files VALUES('laptop','/home/dev/.claude/projects/-home-dev-shop/e1aa2391-4334-4b29-88f9-b2ccc501f49a.jsonl','242224:1799069993466719251:2310198',1,'','',0);
INSERT INTO source_files VALUES('laptop','/home/dev/.claude/projects/-home-dev-shop/e1aa2391-4334-4b29-88f9-b2ccc501f49a/subagents/agent-aba8bfc645d48df87.jsonl','23187:1799069993467758082:2310201',1,'','',0);
INSERT INTO source_files VALUES('laptop','/home/dev/.local/share/rtk/history.db','61440:1799069993467964610:2310206',1,'{"commands": [21, "2027-01-02T16:44:50.327832661+00:00"], "hook_decisions": [26, "2027-01-02T16:44:50.297482120+00:00"]}','',0);
CREATE TABLE rtk_rows (
	time_ns BIGINT NOT NULL, 
	input_tokens BIGINT NOT NULL, 
	output_tokens BIGINT NOT NULL, 
	twin BIGINT NOT NULL, 
	saved_tokens BIGINT NOT NULL, 
	command TEXT NOT NULL, 
	verb TEXT NOT NULL, 
	mode TEXT NOT NULL, 
	project TEXT NOT NULL, 
	legacy BIGINT NOT NULL, 
	label TEXT NOT NULL, 
	host TEXT NOT NULL, 
	PRIMARY KEY (time_ns, input_tokens, output_tokens, twin)
)
 WITHOUT ROWID

;
INSERT INTO rtk_rows VALUES(1798908285586653460,97,12,0,85,'git status','git','filter','/home/dev/shop',0,'','laptop');
INSERT INTO rtk_rows VALUES(1798908285774813983,1001,963,0,38,'git diff','git','filter','/home/dev/shop',0,'','laptop');
INSERT INTO rtk_rows VALUES(1798908286069948632,265,242,0,23,'git log','git','filter','/home/dev/shop',0,'','laptop');
INSERT INTO rtk_rows VALUES(1798908286261104336,115,28,0,87,'ls -la','ls','filter','/home/dev/shop',0,'','laptop');
INSERT INTO rtk_rows VALUES(1798908286416982257,12,2,0,10,'ls tiny','ls','filter','/home/dev/shop',0,'','laptop');
INSERT INTO rtk_rows VALUES(1798908286806378953,33438,3251,0,30187,'grep -rn price src','grep','filter','/home/dev/shop',0,'','laptop');
INSERT INTO rtk_rows VALUES(1798908287188443988,29725,3395,0,26330,'rg -n adjustment src','rg','filter','/home/dev/shop',0,'','laptop');
INSERT INTO rtk_rows VALUES(1798908287391843789,15907,15907,0,0,'cat data/orders.log','read','filter','/home/dev/shop',0,'','laptop');
INSERT INTO rtk_rows VALUES(1798908287574732697,15,15,0,0,'cat README.md','read','filter','/home/dev/shop',0,'','laptop');
INSERT INTO rtk_rows VALUES(1798908287704732601,100,12,0,88,'git status','git','filter','/home/dev/shop/sub',0,'','laptop');
INSERT INTO rtk_rows VALUES(1798908287729994328,14,4,0,10,'ls .','ls','filter','/home/dev/shop/sub',0,'','laptop');
INSERT INTO rtk_rows VALUES(1798908288337614230,0,0,0,0,'git show no-such-rev','git','filter','/home/dev/shop',0,'','laptop');
INSERT INTO rtk_rows VALUES(1798908288517907915,16,16,0,0,'ls nope','ls','filter','/home/dev/shop',0,'','laptop');
INSERT INTO rtk_rows VALUES(1798908288867357661,97,12,0,85,'git status','git','filter','/home/dev/shop',0,'','laptop');
INSERT INTO rtk_rows VALUES(1798908289009551411,10,10,0,0,'ls','ls','bypass','/home/dev/shop',0,'','laptop');
INSERT INTO rtk_rows VALUES(1798908289182180613,32,32,0,0,'git log --oneline -5','git','filter','/home/dev/shop',0,'','laptop');
INSERT INTO rtk_rows VALUES(1798908289195506184,32,26,0,6,'find . -name ''*.py''','find','filter','/home/dev/shop',0,'','laptop');
INSERT INTO rtk_rows VALUES(1798908289634616786,4,1,0,3,'wc -l src/cart.py','wc','filter','/home/dev/shop',0,'','laptop');
INSERT INTO rtk_rows VALUES(1798908289845166392,97,12,0,85,'git status','git','filter','/home/dev/shop',0,'','laptop');
INSERT INTO rtk_rows VALUES(1798908290193137350,80,73,0,7,'git log -3','git','filter','/home/dev/shop',0,'','laptop');
INSERT INTO rtk_rows VALUES(1798908290327832661,125,40,0,85,'ls src','ls','filter','/home/dev/shop',0,'','laptop');
CREATE TABLE facts (
	"key" TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	time_us BIGINT NOT NULL, 
	project TEXT NOT NULL, 
	thread TEXT NOT NULL, 
	body TEXT NOT NULL, 
	host TEXT NOT NULL, 
	PRIMARY KEY ("key")
);
INSERT INTO facts VALUES('b9eb566b0e8569f5d112e178','call',1798908285369000,'/home/dev/shop','claude-code e1aa2391-4334-4b29-88f9-b2ccc501f49a','{"agent":"claude-code","key":"toolu_019KXMuRUdBwKWWLLzgvfBP0","call_id":"toolu_019KXMuRUdBwKWWLLzgvfBP0","session":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","thread":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","time_us":1798908285369000,"ended_us":1798908285604000,"project":"/home/dev/shop","directory":"/home/dev/shop","asked":"git status","ran":"rtk git status","outcome":"rewritten","output":{"bytes":47,"tokens":17,"shown_bytes":47,"printed_bytes":47,"lines":4},"rewrite_us":118000}','laptop');
INSERT INTO facts VALUES('6b30f78aacb5260c7281f7c7','call',1798908285638000,'/home/dev/shop','claude-code e1aa2391-4334-4b29-88f9-b2ccc501f49a','{"agent":"claude-code","key":"toolu_01xZSuJqitZbpFhBZaukFlQs","call_id":"toolu_01xZSuJqitZbpFhBZaukFlQs","session":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","thread":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","time_us":1798908285638000,"ended_us":1798908285799000,"project":"/home/dev/shop","directory":"/home/dev/shop","asked":"git diff","ran":"rtk git diff","outcome":"rewritten","output":{"bytes":3849,"tokens":1104,"shown_bytes":3849,"printed_bytes":3849,"lines":117},"rewrite_us":100000}','laptop');
INSERT INTO facts VALUES('34c86a6c3824d3232cf383ae','call',1798908285870000,'/home/dev/shop','claude-code e1aa2391-4334-4b29-88f9-b2ccc501f49a','{"agent":"claude-code","key":"toolu_01RvDJROXjSqkSbmHoqlW1zE","call_id":"toolu_01RvDJROXjSqkSbmHoqlW1zE","session":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","thread":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","time_us":1798908285870000,"ended_us":1798908286106000,"project":"/home/dev/shop","directory":"/home/dev/shop","asked":"git log","ran":"rtk git log","outcome":"rewritten","output":{"bytes":968,"tokens":248,"shown_bytes":968,"printed_bytes":968,"lines":20,"commits":10},"rewrite_us":139000}','laptop');
INSERT INTO facts VALUES('29fbbc1c73da4625ed0d2b9f','call',1798908286133000,'/home/dev/shop','claude-code e1aa2391-4334-4b29-88f9-b2ccc501f49a','{"agent":"claude-code","key":"toolu_01qVBzU97CDNoEtQ5vnWWvcg","call_id":"toolu_01qVBzU97CDNoEtQ5vnWWvcg","session":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","thread":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","time_us":1798908286133000,"ended_us":1798908286288000,"project":"/home/dev/shop","directory":"/home/dev/shop","asked":"ls -la","ran":"rtk ls -la","outcome":"rewritten","output":{"bytes":111,"tokens":48,"shown_bytes":111,"printed_bytes":111,"lines":8},"rewrite_us":69000}','laptop');
INSERT INTO facts VALUES('424013fe4b65754aef46c4cb','call',1798908286306000,'/home/dev/shop','claude-code e1aa2391-4334-4b29-88f9-b2ccc501f49a','{"agent":"claude-code","key":"toolu_01V48vGO42Fczajp3nwohsuI","call_id":"toolu_01V48vGO42Fczajp3nwohsuI","session":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","thread":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","time_us":1798908286306000,"ended_us":1798908286493000,"project":"/home/dev/shop","directory":"/home/dev/shop","asked":"ls tiny","ran":"rtk ls tiny","outcome":"rewritten","output":{"bytes":5,"tokens":5,"shown_bytes":5,"printed_bytes":5,"lines":1,"listing":{"rtk_bytes":5,"saved_bytes":-4,"saved_tokens":-4}},"rewrite_us":65000}','laptop');
INSERT INTO facts VALUES('a6f970254ebdceceb42f6d2e','call',1798908286526000,'/home/dev/shop','claude-code e1aa2391-4334-4b29-88f9-b2ccc501f49a','{"agent":"claude-code","key":"toolu_01vMVi3nJcVZjUWRss3aWIrg","call_id":"toolu_01vMVi3nJcVZjUWRss3aWIrg","session":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","thread":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","time_us":1798908286526000,"ended_us":1798908286846000,"project":"/home/dev/shop","directory":"/home/dev/shop","asked":"grep -rn price src","ran":"rtk grep -rn price src","outcome":"rewritten","output":{"bytes":13003,"tokens":3870,"shown_bytes":13003,"printed_bytes":13003,"lines":211,"matches":[2011],"offers":["90e8c0a6bb28d0e5","318200b0075376dc","e5a38bd2f36b531f","099a181ca441e1ea","ca8c0c3a5c777498","026356fcc5407a32","e3ceba3056b5b3b0","177ad3e011b8dd23","eb92219103491c2f"]},"rewrite_us":105000}','laptop');
INSERT INTO facts VALUES('d54e697a50486d757b458b07','call',1798908286876000,'/home/dev/shop','claude-code e1aa2391-4334-4b29-88f9-b2ccc501f49a','{"agent":"claude-code","key":"toolu_01O7lRL3X3lJ6HHGq51YFNkq","call_id":"toolu_01O7lRL3X3lJ6HHGq51YFNkq","session":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","thread":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","time_us":1798908286876000,"ended_us":1798908287209000,"project":"/home/dev/shop","directory":"/home/dev/shop","asked":"rg -n adjustment src","ran":"rtk rg -n adjustment src","outcome":"rewritten","output":{"bytes":13579,"tokens":3994,"shown_bytes":13579,"printed_bytes":13579,"lines":211,"matches":[1700],"offers":["d7786b562ff52023","1cd717b9d5210f5d","e3fff1983977389e","5c5f35f68d1a568c","cac7faa5eaecb773","bd4813c83f0a52d2","d5342a80744d5412","c0ca49a901bc9bc5","9a28d569450717f1"]},"rewrite_us":76000}','laptop');
INSERT INTO facts VALUES('2187e238e7c60467366278ba','call',1798908287247000,'/home/dev/shop','claude-code e1aa2391-4334-4b29-88f9-b2ccc501f49a','{"agent":"claude-code","key":"toolu_01Sm2Zijvt9jW39Xu4rQtSWw","call_id":"toolu_01Sm2Zijvt9jW39Xu4rQtSWw","session":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","thread":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","time_us":1798908287247000,"ended_us":1798908287412000,"project":"/home/dev/shop","directory":"/home/dev/shop","asked":"cat data/orders.log","ran":"rtk read data/orders.log","outcome":"rewritten","output":{"bytes":2211,"tokens":1000,"shown_bytes":2211,"printed_bytes":63627,"lines":48,"cut":true},"spilled":true,"rewrite_us":119000}','laptop');
INSERT INTO facts VALUES('ae6ed0e3e8e61adfa37801e2','call',1798908287446000,'/home/dev/shop','claude-code e1aa2391-4334-4b29-88f9-b2ccc501f49a','{"agent":"claude-code","key":"toolu_01yqAkAtwjgFT13A0P7h2dib","call_id":"toolu_01yqAkAtwjgFT13A0P7h2dib","session":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","thread":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","time_us":1798908287446000,"ended_us":1798908287587000,"project":"/home/dev/shop","directory":"/home/dev/shop","asked":"cat README.md","ran":"rtk read README.md","outcome":"rewritten","output":{"bytes":57,"tokens":16,"shown_bytes":57,"printed_bytes":57,"lines":3},"rewrite_us":99000}','laptop');
INSERT INTO facts VALUES('f7d28bcd3e22040962e12385','call',1798908287612000,'/home/dev/shop','claude-code e1aa2391-4334-4b29-88f9-b2ccc501f49a','{"agent":"claude-code","key":"toolu_01KwG6A2FO3iCInUw2k9xhfy","call_id":"toolu_01KwG6A2FO3iCInUw2k9xhfy","session":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","thread":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","time_us":1798908287612000,"ended_us":1798908287780000,"project":"/home/dev/shop","directory":"/home/dev/shop","asked":"cd sub && git status && ls","ran":"cd sub && rtk git status && rtk ls","outcome":"rewritten","output":{"bytes":61,"tokens":24,"shown_bytes":61,"printed_bytes":61,"lines":5,"listing":{"rtk_bytes":13,"saved_bytes":-4,"saved_tokens":-4}},"rewrite_us":55000}','laptop');
INSERT INTO facts VALUES('c108999ee11e79f3abb68ec5','call',1798908287806000,'/home/dev/shop','claude-code e1aa2391-4334-4b29-88f9-b2ccc501f49a','{"agent":"claude-code","key":"toolu_01656q5bRawNMEhaVTjbfAmA","call_id":"toolu_01656q5bRawNMEhaVTjbfAmA","session":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","thread":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","time_us":1798908287806000,"ended_us":1798908287863000,"project":"/home/dev/shop","directory":"/home/dev/shop/sub","asked":"pwd","ran":"pwd","outcome":"passthrough","output":{"bytes":18,"tokens":4,"shown_bytes":18,"printed_bytes":18,"lines":1}}','laptop');
INSERT INTO facts VALUES('2a8c46cb8a4aebb7e4c3f4a3','call',1798908287902000,'/home/dev/shop','claude-code e1aa2391-4334-4b29-88f9-b2ccc501f49a','{"agent":"claude-code","key":"toolu_01ZBeWChHb7lJloGpMuinNwY","call_id":"toolu_01ZBeWChHb7lJloGpMuinNwY","session":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","thread":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","time_us":1798908287902000,"ended_us":1798908287996000,"project":"/home/dev/shop","directory":"/home/dev/shop/sub","asked":"cd /home/dev/shop","ran":"cd /home/dev/shop","outcome":"passthrough","output":{"bytes":31,"tokens":7,"shown_bytes":0,"printed_bytes":0,"wrapper_bytes":31,"wrapper_tokens":7}}','laptop');
INSERT INTO facts VALUES('237d59521a38dc4087a3296a','call',1798908288039000,'/home/dev/shop','claude-code e1aa2391-4334-4b29-88f9-b2ccc501f49a','{"agent":"claude-code","key":"toolu_01swUffOPzlSjun5xOSr9nx5","call_id":"toolu_01swUffOPzlSjun5xOSr9nx5","session":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","thread":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","time_us":1798908288039000,"ended_us":1798908288216000,"project":"/home/dev/shop","directory":"/home/dev/shop","asked":"git log | head -3","ran":"rtk git log | head -3","outcome":"rewritten","output":{"bytes":141,"tokens":39,"shown_bytes":141,"printed_bytes":141,"lines":3,"commits":2},"rewrite_us":126000}','laptop');
INSERT INTO facts VALUES('99c60a6305df5034112c9879','call',1798908288232000,'/home/dev/shop','claude-code e1aa2391-4334-4b29-88f9-b2ccc501f49a','{"agent":"claude-code","key":"toolu_01ZoUtX2IzGGfyNWadMrkiz8","call_id":"toolu_01ZoUtX2IzGGfyNWadMrkiz8","session":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","thread":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","time_us":1798908288232000,"ended_us":1798908288354000,"project":"/home/dev/shop","directory":"/home/dev/shop","asked":"git show no-such-rev","ran":"rtk git show no-such-rev","outcome":"rewritten","output":{"bytes":205,"tokens":53,"shown_bytes":191,"printed_bytes":191,"lines":3,"wrapper_bytes":14,"wrapper_tokens":5},"failed":true,"rewrite_us":72000}','laptop');
INSERT INTO facts VALUES('d17af2f1bdc60a8b6d9e09c1','call',1798908288400000,'/home/dev/shop','claude-code e1aa2391-4334-4b29-88f9-b2ccc501f49a','{"agent":"claude-code","key":"toolu_01uPAvlfcvFJeYRMwI67tIkr","call_id":"toolu_01uPAvlfcvFJeYRMwI67tIkr","session":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","thread":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","time_us":1798908288400000,"ended_us":1798908288560000,"project":"/home/dev/shop","directory":"/home/dev/shop","asked":"ls nope","ran":"rtk ls nope","outcome":"rewritten","output":{"bytes":72,"tokens":21,"shown_bytes":60,"printed_bytes":60,"lines":1,"wrapper_bytes":12,"wrapper_tokens":5},"failed":true,"rewrite_us":73000}','laptop');
INSERT INTO facts VALUES('41ee49585715258868159098','call',1798908288597000,'/home/dev/shop','claude-code e1aa2391-4334-4b29-88f9-b2ccc501f49a','{"agent":"claude-code","key":"toolu_01WuKT2cXZDoJEVU55kZ4Xrt","call_id":"toolu_01WuKT2cXZDoJEVU55kZ4Xrt","session":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","thread":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","time_us":1798908288597000,"ended_us":1798908288710000,"project":"/home/dev/shop","directory":"/home/dev/shop","asked":"python3 -c ''print(6*7)''","ran":"python3 -c ''print(6*7)''","outcome":"passthrough","output":{"bytes":2,"tokens":1,"shown_bytes":2,"printed_bytes":2,"lines":1}}','laptop');
INSERT INTO facts VALUES('21eedf153b20101869ca2b20','call',1798908288745000,'/home/dev/shop','claude-code e1aa2391-4334-4b29-88f9-b2ccc501f49a','{"agent":"claude-code","key":"toolu_01MlTyayPGMzoVAZEf3QAYxn","call_id":"toolu_01MlTyayPGMzoVAZEf3QAYxn","session":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","thread":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","time_us":1798908288745000,"ended_us":1798908288891000,"project":"/home/dev/shop","directory":"/home/dev/shop","asked":"rtk git status","ran":"rtk git status","outcome":"passthrough","output":{"bytes":47,"tokens":17,"shown_bytes":47,"printed_bytes":47,"lines":4}}','laptop');
INSERT INTO facts VALUES('9d579feb4f97fec7ebfca6bb','call',1798908288919000,'/home/dev/shop','claude-code e1aa2391-4334-4b29-88f9-b2ccc501f49a','{"agent":"claude-code","key":"toolu_01VTE21pXztAyKtyu9bc4TYe","call_id":"toolu_01VTE21pXztAyKtyu9bc4TYe","session":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","thread":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","time_us":1798908288919000,"ended_us":1798908289051000,"project":"/home/dev/shop","directory":"/home/dev/shop","asked":"rtk bypass ls","ran":"rtk bypass ls","outcome":"passthrough","output":{"bytes":36,"tokens":13,"shown_bytes":36,"printed_bytes":36,"lines":6}}','laptop');
INSERT INTO facts VALUES('0916282352a1604d7f92ccae','call',1798908289069000,'/home/dev/shop','claude-code e1aa2391-4334-4b29-88f9-b2ccc501f49a','{"agent":"claude-code","key":"toolu_01xcoHjeKthBXurkDE8aqszt","call_id":"toolu_01xcoHjeKthBXurkDE8aqszt","session":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","thread":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","time_us":1798908289069000,"ended_us":1798908289208000,"project":"/home/dev/shop","directory":"/home/dev/shop","asked":"git log --oneline -5","ran":"rtk git log --oneline -5","outcome":"rewritten","output":{"bytes":127,"tokens":37,"shown_bytes":127,"printed_bytes":127,"lines":5},"rewrite_us":85000}','laptop');
INSERT INTO facts VALUES('9534534dbf7deb5bd9791cf4','call',1798908289073000,'/home/dev/shop','claude-code e1aa2391-4334-4b29-88f9-b2ccc501f49a','{"agent":"claude-code","key":"toolu_01RIdUTD0oQidzQRjvR4gJfD","call_id":"toolu_01RIdUTD0oQidzQRjvR4gJfD","session":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","thread":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","time_us":1798908289073000,"ended_us":1798908289215000,"project":"/home/dev/shop","directory":"/home/dev/shop","asked":"find . -name ''*.py''","ran":"rtk find . -name ''*.py''","outcome":"rewritten","output":{"bytes":102,"tokens":28,"shown_bytes":102,"printed_bytes":102,"lines":3},"rewrite_us":94000}','laptop');
INSERT INTO facts VALUES('c8651cfe4e0a22d405789e8e','call',1798908289241000,'/home/dev/shop','claude-code e1aa2391-4334-4b29-88f9-b2ccc501f49a','{"agent":"claude-code","key":"toolu_01NzAyVYkOxhyvdIhNle3stK","call_id":"toolu_01NzAyVYkOxhyvdIhNle3stK","session":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","thread":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","time_us":1798908289241000,"ended_us":1798908289368000,"project":"/home/dev/shop","directory":"/home/dev/shop","asked":"git diff --stat > /tmp/stat.txt","ran":"git diff --stat > /tmp/stat.txt","outcome":"passthrough","output":{"bytes":31,"tokens":7,"shown_bytes":0,"printed_bytes":0,"wrapper_bytes":31,"wrapper_tokens":7}}','laptop');
INSERT INTO facts VALUES('643af6022eafd1a6ec28059e','call',1798908289387000,'/home/dev/shop','claude-code e1aa2391-4334-4b29-88f9-b2ccc501f49a','{"agent":"claude-code","key":"toolu_01AwZDX9coIhHFFVEhBWJmME","call_id":"toolu_01AwZDX9coIhHFFVEhBWJmME","session":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","thread":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","time_us":1798908289387000,"ended_us":1798908289470000,"project":"/home/dev/shop","directory":"/home/dev/shop","asked":"echo $(git rev-parse --short HEAD)","ran":"echo $(git rev-parse --short HEAD)","outcome":"passthrough","output":{"bytes":7,"tokens":4,"shown_bytes":7,"printed_bytes":7,"lines":1}}','laptop');
INSERT INTO facts VALUES('8e1570c56821b14d2938560c','call',1798908289516000,'/home/dev/shop','claude-code e1aa2391-4334-4b29-88f9-b2ccc501f49a','{"agent":"claude-code","key":"toolu_01rpYFA03aM1xlPZHLQTeNtV","call_id":"toolu_01rpYFA03aM1xlPZHLQTeNtV","session":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","thread":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","time_us":1798908289516000,"ended_us":1798908289687000,"project":"/home/dev/shop","directory":"/home/dev/shop","asked":"wc -l src/cart.py","ran":"rtk wc -l src/cart.py","outcome":"rewritten","output":{"bytes":3,"tokens":1,"shown_bytes":3,"printed_bytes":3,"lines":1},"rewrite_us":64000}','laptop');
INSERT INTO facts VALUES('511601f720e29f376ffe1bbe','call',1798908289726000,'/home/dev/shop','claude-code e1aa2391-4334-4b29-88f9-b2ccc501f49a','{"agent":"claude-code","key":"toolu_01YPIigdobdkkb7ApevnXQU6","call_id":"toolu_01YPIigdobdkkb7ApevnXQU6","session":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","thread":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","time_us":1798908289726000,"ended_us":1798908289881000,"project":"/home/dev/shop","directory":"/home/dev/shop","asked":"git status","ran":"rtk git status","outcome":"rewritten","output":{"bytes":47,"tokens":17,"shown_bytes":47,"printed_bytes":47,"lines":4},"rewrite_us":79000}','laptop');
INSERT INTO facts VALUES('1adb4999480bbad975ebd17c','turn',1798908285369000,'/home/dev/shop','claude-code e1aa2391-4334-4b29-88f9-b2ccc501f49a','{"agent":"claude-code","key":"msg_01ph7aQGy5YFDXWl9zbYGNPa","thread":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","time_us":1798908285369000,"project":"/home/dev/shop","model":"claude-opus-5-6","input_tokens":2,"cache_write_tokens":17058,"output_tokens":149}','laptop');
INSERT INTO facts VALUES('73d1aa7251b686a0e815204e','turn',1798908285638000,'/home/dev/shop','claude-code e1aa2391-4334-4b29-88f9-b2ccc501f49a','{"agent":"claude-code","key":"msg_017Oi0iOsN5D10o4PJ2dvyEP","thread":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","time_us":1798908285638000,"project":"/home/dev/shop","model":"claude-opus-5-6","input_tokens":4,"cache_write_tokens":86,"cache_read_tokens":17058,"output_tokens":313}','laptop');
INSERT INTO facts VALUES('917f7a8017ce35ad2d0899e3','turn',1798908285868000,'/home/dev/shop','claude-code e1aa2391-4334-4b29-88f9-b2ccc501f49a','{"agent":"claude-code","key":"msg_017pYE7KFgpRpOYKYFJlpM1H","thread":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","time_us":1798908285868000,"project":"/home/dev/shop","model":"claude-opus-5-6","input_tokens":4,"cache_write_tokens":1071,"cache_read_tokens":17144,"output_tokens":305}','laptop');
INSERT INTO facts VALUES('cc6a4e6a0ea74352fe3fb722','turn',1798908286133000,'/home/dev/shop','claude-code e1aa2391-4334-4b29-88f9-b2ccc501f49a','{"agent":"claude-code","key":"msg_01ZA9GmcUnuqZa95QAbr3WaA","thread":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","time_us":1798908286133000,"project":"/home/dev/shop","model":"claude-opus-5-6","input_tokens":2,"cache_write_tokens":337,"cache_read_tokens":18215,"output_tokens":131}','laptop');
INSERT INTO facts VALUES('815da5fae6ba1e3090b5f033','turn',1798908286306000,'/home/dev/shop','claude-code e1aa2391-4334-4b29-88f9-b2ccc501f49a','{"agent":"claude-code","key":"msg_01xes6WZqCFTL7i8UE8768zc","thread":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","time_us":1798908286306000,"project":"/home/dev/shop","model":"claude-opus-5-6","input_tokens":3,"cache_write_tokens":108,"cache_read_tokens":18552,"output_tokens":179}','laptop');
INSERT INTO facts VALUES('4fbb3a52429cab5cd38b706c','turn',1798908286522000,'/home/dev/shop','claude-code e1aa2391-4334-4b29-88f9-b2ccc501f49a','{"agent":"claude-code","key":"msg_01XKfeCxpPQUHbu0H20kkItQ","thread":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","time_us":1798908286522000,"project":"/home/dev/shop","model":"claude-opus-5-6","input_tokens":4,"cache_write_tokens":81,"cache_read_tokens":18660,"output_tokens":227}','laptop');
INSERT INTO facts VALUES('139a66eb439cc888d9994cc1','turn',1798908286875000,'/home/dev/shop','claude-code e1aa2391-4334-4b29-88f9-b2ccc501f49a','{"agent":"claude-code","key":"msg_01if7QDRza7ZQCLIQA2X0CHZ","thread":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","time_us":1798908286875000,"project":"/home/dev/shop","model":"claude-opus-5-6","input_tokens":7,"cache_write_tokens":3396,"cache_read_tokens":18741,"output_tokens":169}','laptop');
INSERT INTO facts VALUES('d480809c8434a8bc54b1bc27','turn',1798908287247000,'/home/dev/shop','claude-code e1aa2391-4334-4b29-88f9-b2ccc501f49a','{"agent":"claude-code","key":"msg_01FBavgMVW0av4cb1Ztfr16x","thread":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","time_us":1798908287247000,"project":"/home/dev/shop","model":"claude-opus-5-6","input_tokens":3,"cache_write_tokens":3541,"cache_read_tokens":22137,"output_tokens":158}','laptop');
INSERT INTO facts VALUES('020cc9c66e4afb2d89c4ecb2','turn',1798908287443000,'/home/dev/shop','claude-code e1aa2391-4334-4b29-88f9-b2ccc501f49a','{"agent":"claude-code","key":"msg_01vuar7bTP517PHdeV1fOYVR","thread":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","time_us":1798908287443000,"project":"/home/dev/shop","model":"claude-opus-5-6","input_tokens":6,"cache_write_tokens":647,"cache_read_tokens":25678,"output_tokens":88}','laptop');
INSERT INTO facts VALUES('95af25cd8fc55456c6727d5f','turn',1798908287611000,'/home/dev/shop','claude-code e1aa2391-4334-4b29-88f9-b2ccc501f49a','{"agent":"claude-code","key":"msg_01twSxBMsiyt0gES1QUUy7zR","thread":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","time_us":1798908287611000,"project":"/home/dev/shop","model":"claude-opus-5-6","input_tokens":4,"cache_write_tokens":108,"cache_read_tokens":26325,"output_tokens":224}','laptop');
INSERT INTO facts VALUES('bf5782e99b44fdf3c3a47b64','turn',1798908287806000,'/home/dev/shop','claude-code e1aa2391-4334-4b29-88f9-b2ccc501f49a','{"agent":"claude-code","key":"msg_01008lF5tcnBf3QKKy4iOv2K","thread":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","time_us":1798908287806000,"project":"/home/dev/shop","model":"claude-opus-5-6","input_tokens":9,"cache_write_tokens":150,"cache_read_tokens":26433,"output_tokens":84}','laptop');
INSERT INTO facts VALUES('c4539e6864b030c5f35733d6','turn',1798908287901000,'/home/dev/shop','claude-code e1aa2391-4334-4b29-88f9-b2ccc501f49a','{"agent":"claude-code","key":"msg_01ikgrizZjURCwqsZfjAJDHM","thread":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","time_us":1798908287901000,"project":"/home/dev/shop","model":"claude-opus-5-6","input_tokens":5,"cache_write_tokens":76,"cache_read_tokens":26583,"output_tokens":156}','laptop');
INSERT INTO facts VALUES('bdab5bc8824f23c49e18dc61','turn',1798908288038000,'/home/dev/shop','claude-code e1aa2391-4334-4b29-88f9-b2ccc501f49a','{"agent":"claude-code","key":"msg_01RWVvRBgvAHrWtBygFiS9oA","thread":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","time_us":1798908288038000,"project":"/home/dev/shop","model":"claude-opus-5-6","input_tokens":6,"cache_write_tokens":139,"cache_read_tokens":26659,"output_tokens":54}','laptop');
INSERT INTO facts VALUES('632d4e0ceab624d8d63bb670','turn',1798908288231000,'/home/dev/shop','claude-code e1aa2391-4334-4b29-88f9-b2ccc501f49a','{"agent":"claude-code","key":"msg_01Oim5OgcM7t1dYZlZOy9uLB","thread":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","time_us":1798908288231000,"project":"/home/dev/shop","model":"claude-opus-5-6","input_tokens":7,"cache_write_tokens":122,"cache_read_tokens":26798,"output_tokens":123}','laptop');
INSERT INTO facts VALUES('98870fd6faa3c8fb57a91241','turn',1798908288399000,'/home/dev/shop','claude-code e1aa2391-4334-4b29-88f9-b2ccc501f49a','{"agent":"claude-code","key":"msg_019Pm9R5xhi8iApG7DWYkLI2","thread":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","time_us":1798908288399000,"project":"/home/dev/shop","model":"claude-opus-5-6","input_tokens":2,"cache_write_tokens":145,"cache_read_tokens":26920,"output_tokens":221}','laptop');
INSERT INTO facts VALUES('de06b259d49bb18b2a84303a','turn',1798908288596000,'/home/dev/shop','claude-code e1aa2391-4334-4b29-88f9-b2ccc501f49a','{"agent":"claude-code","key":"msg_0114riTx3zbSfu4VESMgrwXY","thread":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","time_us":1798908288596000,"project":"/home/dev/shop","model":"claude-opus-5-6","input_tokens":2,"cache_write_tokens":108,"cache_read_tokens":27065,"output_tokens":314}','laptop');
INSERT INTO facts VALUES('d6570bded01d6e59d5dc6e38','turn',1798908288743000,'/home/dev/shop','claude-code e1aa2391-4334-4b29-88f9-b2ccc501f49a','{"agent":"claude-code","key":"msg_01bbFni1iNsPQdin6IzgtZgh","thread":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","time_us":1798908288743000,"project":"/home/dev/shop","model":"claude-opus-5-6","input_tokens":9,"cache_write_tokens":95,"cache_read_tokens":27173,"output_tokens":164}','laptop');
INSERT INTO facts VALUES('753cc976d0befd179cdf0e6b','turn',1798908288918000,'/home/dev/shop','claude-code e1aa2391-4334-4b29-88f9-b2ccc501f49a','{"agent":"claude-code","key":"msg_01ok5whBS46tdbyRpruZaWXd","thread":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","time_us":1798908288918000,"project":"/home/dev/shop","model":"claude-opus-5-6","input_tokens":6,"cache_write_tokens":104,"cache_read_tokens":27268,"output_tokens":89}','laptop');
INSERT INTO facts VALUES('1508c8d893e65f4c5b5e2bb6','turn',1798908289069000,'/home/dev/shop','claude-code e1aa2391-4334-4b29-88f9-b2ccc501f49a','{"agent":"claude-code","key":"msg_01o4n2mcsEQpJiQnBlmNNkfa","thread":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","time_us":1798908289069000,"project":"/home/dev/shop","model":"claude-opus-5-6","input_tokens":4,"cache_write_tokens":102,"cache_read_tokens":27372,"output_tokens":214}','laptop');
INSERT INTO facts VALUES('2571ba4773dbed802e17fadb','turn',1798908289241000,'/home/dev/shop','claude-code e1aa2391-4334-4b29-88f9-b2ccc501f49a','{"agent":"claude-code","key":"msg_01wZymDoMGMF6M58WJfoEZuC","thread":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","time_us":1798908289241000,"project":"/home/dev/shop","model":"claude-opus-5-6","input_tokens":7,"cache_write_tokens":208,"cache_read_tokens":27474,"output_tokens":306}','laptop');
INSERT INTO facts VALUES('af03666f50f34c870b397f03','turn',1798908289386000,'/home/dev/shop','claude-code e1aa2391-4334-4b29-88f9-b2ccc501f49a','{"agent":"claude-code","key":"msg_01cUarQIUNG0vW7O3xb8EIez","thread":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","time_us":1798908289386000,"project":"/home/dev/shop","model":"claude-opus-5-6","input_tokens":8,"cache_write_tokens":93,"cache_read_tokens":27682,"output_tokens":139}','laptop');
INSERT INTO facts VALUES('edef38c60c9af8ac461c7fae','turn',1798908289513000,'/home/dev/shop','claude-code e1aa2391-4334-4b29-88f9-b2ccc501f49a','{"agent":"claude-code","key":"msg_01AWvLUv4wR0oYsVuk0gOQlK","thread":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","time_us":1798908289513000,"project":"/home/dev/shop","model":"claude-opus-5-6","input_tokens":6,"cache_write_tokens":99,"cache_read_tokens":27775,"output_tokens":234}','laptop');
INSERT INTO facts VALUES('a248c2cb89be20aeed1244ee','turn',1798908289726000,'/home/dev/shop','claude-code e1aa2391-4334-4b29-88f9-b2ccc501f49a','{"agent":"claude-code","key":"msg_01hzCJ46QnoRYRM20g5gQrcV","thread":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","time_us":1798908289726000,"project":"/home/dev/shop","model":"claude-opus-5-6","input_tokens":3,"cache_write_tokens":93,"cache_read_tokens":27874,"output_tokens":80}','laptop');
INSERT INTO facts VALUES('5451c82e6f91dddd00520b13','turn',1798908289908000,'/home/dev/shop','claude-code e1aa2391-4334-4b29-88f9-b2ccc501f49a','{"agent":"claude-code","key":"msg_01GeEaGN9qkzUCNpddxENSct","thread":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","time_us":1798908289908000,"project":"/home/dev/shop","model":"claude-opus-5-6","input_tokens":2,"cache_write_tokens":93,"cache_read_tokens":27967,"output_tokens":255}','laptop');
INSERT INTO facts VALUES('fa10ea9e0afb619db658d826','turn',1798908290481000,'/home/dev/shop','claude-code e1aa2391-4334-4b29-88f9-b2ccc501f49a','{"agent":"claude-code","key":"msg_01IzbUMyxsqh1EtBXWKFU7JA","thread":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","time_us":1798908290481000,"project":"/home/dev/shop","model":"claude-opus-5-6","input_tokens":8,"cache_write_tokens":276,"cache_read_tokens":28060,"output_tokens":211}','laptop');
INSERT INTO facts VALUES('757440627e81e5133771254e','call',1798908290039000,'/home/dev/shop','claude-code e1aa2391-4334-4b29-88f9-b2ccc501f49a/aba8bfc645d48df87','{"agent":"claude-code","key":"toolu_01Gfvrn9lkcZQh0nsZMfe5dt","call_id":"toolu_01Gfvrn9lkcZQh0nsZMfe5dt","session":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","thread":"e1aa2391-4334-4b29-88f9-b2ccc501f49a/aba8bfc645d48df87","time_us":1798908290039000,"ended_us":1798908290212000,"project":"/home/dev/shop","directory":"/home/dev/shop","asked":"git log -3","ran":"rtk git log -3","outcome":"rewritten","output":{"bytes":291,"tokens":74,"shown_bytes":291,"printed_bytes":291,"lines":6,"commits":3},"rewrite_us":111000}','laptop');
INSERT INTO facts VALUES('8b177c7c325b77c018f2de8b','call',1798908290228000,'/home/dev/shop','claude-code e1aa2391-4334-4b29-88f9-b2ccc501f49a/aba8bfc645d48df87','{"agent":"claude-code","key":"toolu_01F8gk6SvMje7MSLjuDx7GKD","call_id":"toolu_01F8gk6SvMje7MSLjuDx7GKD","session":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","thread":"e1aa2391-4334-4b29-88f9-b2ccc501f49a/aba8bfc645d48df87","time_us":1798908290228000,"ended_us":1798908290357000,"project":"/home/dev/shop","directory":"/home/dev/shop","asked":"ls src","ran":"rtk ls src","outcome":"rewritten","output":{"bytes":158,"tokens":89,"shown_bytes":158,"printed_bytes":158,"lines":10,"listing":{"rtk_bytes":158,"saved_bytes":-70,"saved_tokens":-60}},"rewrite_us":70000}','laptop');
INSERT INTO facts VALUES('c58b11ac0b8e14da32dc1aae','turn',1798908290038000,'/home/dev/shop','claude-code e1aa2391-4334-4b29-88f9-b2ccc501f49a/aba8bfc645d48df87','{"agent":"claude-code","key":"msg_01nMCx4VCHTNxAeBsrM8jjXx","thread":"e1aa2391-4334-4b29-88f9-b2ccc501f49a/aba8bfc645d48df87","time_us":1798908290038000,"project":"/home/dev/shop","model":"claude-opus-5-6","input_tokens":2,"cache_write_tokens":16640,"output_tokens":206}','laptop');
INSERT INTO facts VALUES('f63f78914a1715adbef2fa56','turn',1798908290228000,'/home/dev/shop','claude-code e1aa2391-4334-4b29-88f9-b2ccc501f49a/aba8bfc645d48df87','{"agent":"claude-code","key":"msg_01eG8VPkFOoY7rsgZr2jOVXy","thread":"e1aa2391-4334-4b29-88f9-b2ccc501f49a/aba8bfc645d48df87","time_us":1798908290228000,"project":"/home/dev/shop","model":"claude-opus-5-6","input_tokens":2,"cache_write_tokens":586,"cache_read_tokens":16640,"output_tokens":128}','laptop');
INSERT INTO facts VALUES('4cf4261c28df4c7bfc6003a6','turn',1798908290394000,'/home/dev/shop','claude-code e1aa2391-4334-4b29-88f9-b2ccc501f49a/aba8bfc645d48df87','{"agent":"claude-code","key":"msg_01SxyTkGSpnzmVW9CU82xzn2","thread":"e1aa2391-4334-4b29-88f9-b2ccc501f49a/aba8bfc645d48df87","time_us":1798908290394000,"project":"/home/dev/shop","model":"claude-opus-5-6","input_tokens":7,"cache_write_tokens":114,"cache_read_tokens":17226,"output_tokens":249}','laptop');
INSERT INTO facts VALUES('8851006ab9a1f53e68a1c2de','decision',1798908285484478,'/home/dev/shop','','{"key":"toolu_019KXMuRUdBwKWWLLzgvfBP0","time_us":1798908285484478,"session":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","project":"/home/dev/shop","asked":"git status","ran":"rtk git status","decision":"ask","rtk_version":"1.1.0"}','laptop');
INSERT INTO facts VALUES('99cc5bb1129a45c3a599f5d4','decision',1798908285739136,'/home/dev/shop','','{"key":"toolu_01xZSuJqitZbpFhBZaukFlQs","time_us":1798908285739136,"session":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","project":"/home/dev/shop","asked":"git diff","ran":"rtk git diff","decision":"ask","rtk_version":"1.1.0"}','laptop');
INSERT INTO facts VALUES('592cb01e34237a0a58fe91f5','decision',1798908285989326,'/home/dev/shop','','{"key":"toolu_01RvDJROXjSqkSbmHoqlW1zE","time_us":1798908285989326,"session":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","project":"/home/dev/shop","asked":"git log","ran":"rtk git log","decision":"ask","rtk_version":"1.1.0"}','laptop');
INSERT INTO facts VALUES('cd539962d66f082654dff2cd','decision',1798908286197047,'/home/dev/shop','','{"key":"toolu_01qVBzU97CDNoEtQ5vnWWvcg","time_us":1798908286197047,"session":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","project":"/home/dev/shop","asked":"ls -la","ran":"rtk ls -la","decision":"ask","rtk_version":"1.1.0"}','laptop');
INSERT INTO facts VALUES('538cbff76ca012358274fc8e','decision',1798908286367350,'/home/dev/shop','','{"key":"toolu_01V48vGO42Fczajp3nwohsuI","time_us":1798908286367350,"session":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","project":"/home/dev/shop","asked":"ls tiny","ran":"rtk ls tiny","decision":"ask","rtk_version":"1.1.0"}','laptop');
INSERT INTO facts VALUES('775536bb54cedeb9c2490216','decision',1798908286622445,'/home/dev/shop','','{"key":"toolu_01vMVi3nJcVZjUWRss3aWIrg","time_us":1798908286622445,"session":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","project":"/home/dev/shop","asked":"grep -rn price src","ran":"rtk grep -rn price src","decision":"ask","rtk_version":"1.1.0"}','laptop');
INSERT INTO facts VALUES('245098f5f510055466bdc402','decision',1798908286940620,'/home/dev/shop','','{"key":"toolu_01O7lRL3X3lJ6HHGq51YFNkq","time_us":1798908286940620,"session":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","project":"/home/dev/shop","asked":"rg -n adjustment src","ran":"rtk rg -n adjustment src","decision":"ask","rtk_version":"1.1.0"}','laptop');
INSERT INTO facts VALUES('e93f0ed2c84417adbf15dd60','decision',1798908287353001,'/home/dev/shop','','{"key":"toolu_01Sm2Zijvt9jW39Xu4rQtSWw","time_us":1798908287353001,"session":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","project":"/home/dev/shop","asked":"cat data/orders.log","ran":"rtk read data/orders.log","decision":"ask","rtk_version":"1.1.0"}','laptop');
INSERT INTO facts VALUES('b33e27916ccf8031c3a62f92','decision',1798908287551507,'/home/dev/shop','','{"key":"toolu_01yqAkAtwjgFT13A0P7h2dib","time_us":1798908287551507,"session":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","project":"/home/dev/shop","asked":"cat README.md","ran":"rtk read README.md","decision":"ask","rtk_version":"1.1.0"}','laptop');
INSERT INTO facts VALUES('992c72cc100c6a425078c68a','decision',1798908287664897,'/home/dev/shop','','{"key":"toolu_01KwG6A2FO3iCInUw2k9xhfy","time_us":1798908287664897,"session":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","project":"/home/dev/shop","asked":"cd sub && git status && ls","ran":"cd sub && rtk git status && rtk ls","decision":"ask","rtk_version":"1.1.0"}','laptop');
INSERT INTO facts VALUES('965ff3fd6e5964c0b89a479e','decision',1798908287827412,'/home/dev/shop/sub','','{"key":"toolu_01656q5bRawNMEhaVTjbfAmA","time_us":1798908287827412,"session":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","project":"/home/dev/shop/sub","asked":"pwd","ran":"","decision":"defer","rtk_version":"1.1.0"}','laptop');
INSERT INTO facts VALUES('b441deb54d124c237e6b5c58','decision',1798908287932537,'/home/dev/shop/sub','','{"key":"toolu_01ZBeWChHb7lJloGpMuinNwY","time_us":1798908287932537,"session":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","project":"/home/dev/shop/sub","asked":"cd /home/dev/shop","ran":"","decision":"defer","rtk_version":"1.1.0"}','laptop');
INSERT INTO facts VALUES('7ec3ea3d77eb0763a65992ab','decision',1798908288112629,'/home/dev/shop','','{"key":"toolu_01swUffOPzlSjun5xOSr9nx5","time_us":1798908288112629,"session":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","project":"/home/dev/shop","asked":"git log | head -3","ran":"rtk git log | head -3","decision":"ask","rtk_version":"1.1.0"}','laptop');
INSERT INTO facts VALUES('6bc3588d1c89f9670593734d','decision',1798908288287417,'/home/dev/shop','','{"key":"toolu_01ZoUtX2IzGGfyNWadMrkiz8","time_us":1798908288287417,"session":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","project":"/home/dev/shop","asked":"git show no-such-rev","ran":"rtk git show no-such-rev","decision":"ask","rtk_version":"1.1.0"}','laptop');
INSERT INTO facts VALUES('a0c2aed0d3072207a6c7e618','decision',1798908288471279,'/home/dev/shop','','{"key":"toolu_01uPAvlfcvFJeYRMwI67tIkr","time_us":1798908288471279,"session":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","project":"/home/dev/shop","asked":"ls nope","ran":"rtk ls nope","decision":"ask","rtk_version":"1.1.0"}','laptop');
INSERT INTO facts VALUES('a634e9d7a969dc805feec270','decision',1798908288628688,'/home/dev/shop','','{"key":"toolu_01WuKT2cXZDoJEVU55kZ4Xrt","time_us":1798908288628688,"session":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","project":"/home/dev/shop","asked":"python3 -c ''print(6*7)''","ran":"","decision":"defer","rtk_version":"1.1.0"}','laptop');
INSERT INTO facts VALUES('7047d14fc3a6bf2a62b66502','decision',1798908288772321,'/home/dev/shop','','{"key":"toolu_01MlTyayPGMzoVAZEf3QAYxn","time_us":1798908288772321,"session":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","project":"/home/dev/shop","asked":"rtk git status","ran":"","decision":"defer","rtk_version":"1.1.0"}','laptop');
INSERT INTO facts VALUES('806508f276e32f612eb03e95','decision',1798908288950792,'/home/dev/shop','','{"key":"toolu_01VTE21pXztAyKtyu9bc4TYe","time_us":1798908288950792,"session":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","project":"/home/dev/shop","asked":"rtk bypass ls","ran":"","decision":"defer","rtk_version":"1.1.0"}','laptop');
INSERT INTO facts VALUES('c4d713f4380a4e3daee95f9e','decision',1798908289147882,'/home/dev/shop','','{"key":"toolu_01xcoHjeKthBXurkDE8aqszt","time_us":1798908289147882,"session":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","project":"/home/dev/shop","asked":"git log --oneline -5","ran":"rtk git log --oneline -5","decision":"ask","rtk_version":"1.1.0"}','laptop');
INSERT INTO facts VALUES('0d014c24f086b4592821b3bc','decision',1798908289162176,'/home/dev/shop','','{"key":"toolu_01RIdUTD0oQidzQRjvR4gJfD","time_us":1798908289162176,"session":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","project":"/home/dev/shop","asked":"find . -name ''*.py''","ran":"rtk find . -name ''*.py''","decision":"ask","rtk_version":"1.1.0"}','laptop');
INSERT INTO facts VALUES('039ee4ad5c7d265003adeec3','decision',1798908289265106,'/home/dev/shop','','{"key":"toolu_01NzAyVYkOxhyvdIhNle3stK","time_us":1798908289265106,"session":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","project":"/home/dev/shop","asked":"git diff --stat > /tmp/stat.txt","ran":"","decision":"defer","rtk_version":"1.1.0"}','laptop');
INSERT INTO facts VALUES('ab89315dc4dc8adfe14b6cde','decision',1798908289398182,'/home/dev/shop','','{"key":"toolu_01AwZDX9coIhHFFVEhBWJmME","time_us":1798908289398182,"session":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","project":"/home/dev/shop","asked":"echo $(git rev-parse --short HEAD)","ran":"","decision":"defer","rtk_version":"1.1.0"}','laptop');
INSERT INTO facts VALUES('4f78d4ee726ba9d29c4810a7','decision',1798908289582386,'/home/dev/shop','','{"key":"toolu_01rpYFA03aM1xlPZHLQTeNtV","time_us":1798908289582386,"session":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","project":"/home/dev/shop","asked":"wc -l src/cart.py","ran":"rtk wc -l src/cart.py","decision":"ask","rtk_version":"1.1.0"}','laptop');
INSERT INTO facts VALUES('05152fa5e49003053af18386','decision',1798908289802941,'/home/dev/shop','','{"key":"toolu_01YPIigdobdkkb7ApevnXQU6","time_us":1798908289802941,"session":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","project":"/home/dev/shop","asked":"git status","ran":"rtk git status","decision":"ask","rtk_version":"1.1.0"}','laptop');
INSERT INTO facts VALUES('174df920dd15ba1ed9801ed8','decision',1798908290145554,'/home/dev/shop','','{"key":"toolu_01Gfvrn9lkcZQh0nsZMfe5dt","time_us":1798908290145554,"session":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","project":"/home/dev/shop","asked":"git log -3","ran":"rtk git log -3","decision":"ask","rtk_version":"1.1.0"}','laptop');
INSERT INTO facts VALUES('13c420b9f488ea0373734246','decision',1798908290297482,'/home/dev/shop','','{"key":"toolu_01F8gk6SvMje7MSLjuDx7GKD","time_us":1798908290297482,"session":"e1aa2391-4334-4b29-88f9-b2ccc501f49a","project":"/home/dev/shop","asked":"ls src","ran":"rtk ls src","decision":"ask","rtk_version":"1.1.0"}','laptop');
CREATE TABLE stale_hours (
	host TEXT NOT NULL, 
	hour BIGINT NOT NULL, 
	PRIMARY KEY (host, hour)
)
 WITHOUT ROWID

;
CREATE TABLE entries (
	time_us BIGINT NOT NULL, 
	host TEXT NOT NULL, 
	seq BIGINT NOT NULL, 
	agent TEXT NOT NULL, 
	project TEXT NOT NULL, 
	command TEXT NOT NULL, 
	family TEXT NOT NULL, 
	outcome TEXT NOT NULL, 
	evidence TEXT NOT NULL, 
	basis TEXT NOT NULL, 
	before_bytes BIGINT NOT NULL, 
	after_bytes BIGINT NOT NULL, 
	before_tokens BIGINT NOT NULL, 
	after_tokens BIGINT NOT NULL, 
	saved_tokens BIGINT NOT NULL, 
	calls BIGINT NOT NULL, 
	rtk_rows BIGINT NOT NULL, 
	rtk_input BIGINT NOT NULL, 
	rtk_output BIGINT NOT NULL, 
	claimed_tokens BIGINT NOT NULL, 
	headline_tokens BIGINT NOT NULL, 
	floored BIGINT NOT NULL, 
	agent_limit BIGINT NOT NULL, 
	baseline BIGINT NOT NULL, 
	going_back BIGINT NOT NULL, 
	regression TEXT NOT NULL, 
	cause TEXT NOT NULL, 
	inferred BIGINT NOT NULL, 
	observed BIGINT NOT NULL, 
	session TEXT NOT NULL, 
	call_id TEXT NOT NULL, 
	directory TEXT NOT NULL, 
	ran TEXT NOT NULL, 
	model TEXT NOT NULL, 
	reads BIGINT NOT NULL, 
	tokens_estimated BIGINT NOT NULL, 
	rewrite_us BIGINT NOT NULL, 
	spilled BIGINT NOT NULL, 
	reopened BIGINT NOT NULL, 
	rtk_version TEXT NOT NULL, 
	PRIMARY KEY (time_us, host, seq)
)
 WITHOUT ROWID

;
INSERT INTO entries VALUES(1798908285369000,'laptop',0,'claude-code','/home/dev/shop','git status','git status','rewritten','estimated','rtk_baseline',387,47,140,17,123,1,1,97,12,85,85,0,0,0,0,'','',0,1,'e1aa2391-4334-4b29-88f9-b2ccc501f49a','toolu_019KXMuRUdBwKWWLLzgvfBP0','','rtk git status','claude-opus-5-6',24,0,118000,0,0,'1.1.0');
INSERT INTO entries VALUES(1798908285638000,'laptop',0,'claude-code','/home/dev/shop','git diff','git diff','rewritten','estimated','rtk_baseline',4001,3849,1148,1104,44,1,1,1001,963,38,38,0,0,0,0,'','',0,1,'e1aa2391-4334-4b29-88f9-b2ccc501f49a','toolu_01xZSuJqitZbpFhBZaukFlQs','','rtk git diff','claude-opus-5-6',23,0,100000,0,0,'1.1.0');
INSERT INTO entries VALUES(1798908285870000,'laptop',0,'claude-code','/home/dev/shop','git log','git log','rewritten','estimated','log_format',1740,968,446,248,198,1,1,265,242,23,23,0,0,170,0,'','',0,1,'e1aa2391-4334-4b29-88f9-b2ccc501f49a','toolu_01RvDJROXjSqkSbmHoqlW1zE','','rtk git log','claude-opus-5-6',22,0,139000,0,0,'1.1.0');
INSERT INTO entries VALUES(1798908286133000,'laptop',0,'claude-code','/home/dev/shop','ls -la','ls','rewritten','estimated','rtk_baseline',459,111,198,48,150,1,1,115,28,87,87,0,0,0,0,'','',0,1,'e1aa2391-4334-4b29-88f9-b2ccc501f49a','toolu_01qVBzU97CDNoEtQ5vnWWvcg','','rtk ls -la','claude-opus-5-6',21,0,69000,0,0,'1.1.0');
INSERT INTO entries VALUES(1798908286306000,'laptop',0,'claude-code','/home/dev/shop','ls tiny','ls','rewritten','derived','names_alone',1,5,1,5,-4,1,1,12,2,10,10,0,0,-11,0,'tiny','',0,1,'e1aa2391-4334-4b29-88f9-b2ccc501f49a','toolu_01V48vGO42Fczajp3nwohsuI','','rtk ls tiny','claude-opus-5-6',20,0,65000,0,0,'1.1.0');
INSERT INTO entries VALUES(1798908286526000,'laptop',0,'claude-code','/home/dev/shop','grep -rn price src','grep','rewritten','estimated','rtk_baseline',2200,13003,655,3870,-3215,1,1,33438,3251,30187,0,0,-32888,0,0,'agent_limit','',0,1,'e1aa2391-4334-4b29-88f9-b2ccc501f49a','toolu_01vMVi3nJcVZjUWRss3aWIrg','','rtk grep -rn price src','claude-opus-5-6',19,0,105000,0,0,'1.1.0');
INSERT INTO entries VALUES(1798908286876000,'laptop',0,'claude-code','/home/dev/shop','rg -n adjustment src','rg','rewritten','estimated','rtk_baseline',2200,13579,647,3994,-3347,1,1,29725,3395,26330,0,0,-29175,0,0,'agent_limit','',0,1,'e1aa2391-4334-4b29-88f9-b2ccc501f49a','toolu_01O7lRL3X3lJ6HHGq51YFNkq','','rtk rg -n adjustment src','claude-opus-5-6',18,0,76000,0,0,'1.1.0');
INSERT INTO entries VALUES(1798908287247000,'laptop',0,'claude-code','/home/dev/shop','cat data/orders.log','cat','rewritten','derived','unchanged',2211,2211,1000,1000,0,1,1,15907,15907,0,0,0,0,0,0,'','',0,1,'e1aa2391-4334-4b29-88f9-b2ccc501f49a','toolu_01Sm2Zijvt9jW39Xu4rQtSWw','','rtk read data/orders.log','claude-opus-5-6',17,0,119000,1,0,'1.1.0');
INSERT INTO entries VALUES(1798908287446000,'laptop',0,'claude-code','/home/dev/shop','cat README.md','cat','rewritten','derived','unchanged',57,57,16,16,0,1,1,15,15,0,0,0,0,0,0,'','',0,1,'e1aa2391-4334-4b29-88f9-b2ccc501f49a','toolu_01yqAkAtwjgFT13A0P7h2dib','','rtk read README.md','claude-opus-5-6',16,0,99000,0,0,'1.1.0');
INSERT INTO entries VALUES(1798908287612000,'laptop',0,'claude-code','/home/dev/shop','git status','git status','rewritten','estimated','rtk_baseline',397,45,156,18,138,1,1,100,12,88,88,0,0,0,0,'','',0,1,'e1aa2391-4334-4b29-88f9-b2ccc501f49a','toolu_01KwG6A2FO3iCInUw2k9xhfy','/home/dev/shop/sub','cd sub && rtk git status && rtk ls','claude-opus-5-6',15,0,55000,0,0,'1.1.0');
INSERT INTO entries VALUES(1798908287612000,'laptop',1,'claude-code','/home/dev/shop','ls','ls','rewritten','derived','names_alone',12,16,2,6,-4,0,1,14,4,10,10,0,0,-11,0,'tiny','',0,0,'e1aa2391-4334-4b29-88f9-b2ccc501f49a','toolu_01KwG6A2FO3iCInUw2k9xhfy','/home/dev/shop/sub','cd sub && rtk git status && rtk ls','claude-opus-5-6',15,0,0,0,0,'1.1.0');
INSERT INTO entries VALUES(1798908287806000,'laptop',0,'claude-code','/home/dev/shop','pwd','pwd','passthrough','derived','unchanged',18,18,4,4,0,1,0,0,0,0,0,0,0,0,0,'','',0,1,'e1aa2391-4334-4b29-88f9-b2ccc501f49a','toolu_01656q5bRawNMEhaVTjbfAmA','/home/dev/shop/sub','','claude-opus-5-6',14,0,0,0,0,'1.1.0');
INSERT INTO entries VALUES(1798908287902000,'laptop',0,'claude-code','/home/dev/shop','cd /home/dev/shop','cd','passthrough','derived','unchanged',31,31,7,7,0,1,0,0,0,0,0,0,0,0,0,'','',0,1,'e1aa2391-4334-4b29-88f9-b2ccc501f49a','toolu_01ZBeWChHb7lJloGpMuinNwY','/home/dev/shop/sub','','claude-opus-5-6',13,0,0,0,0,'1.1.0');
INSERT INTO entries VALUES(1798908288039000,'laptop',0,'claude-code','/home/dev/shop','git log | head -3','git log','rewritten','unmeasured','no_row',141,141,39,39,0,1,0,0,0,0,0,0,0,0,0,'','',0,1,'e1aa2391-4334-4b29-88f9-b2ccc501f49a','toolu_01swUffOPzlSjun5xOSr9nx5','','rtk git log | head -3','claude-opus-5-6',12,0,126000,0,0,'1.1.0');
INSERT INTO entries VALUES(1798908288232000,'laptop',0,'claude-code','/home/dev/shop','git show no-such-rev','git show','rewritten','estimated','rtk_baseline',205,205,53,53,0,1,1,0,0,0,0,0,0,0,0,'','',0,1,'e1aa2391-4334-4b29-88f9-b2ccc501f49a','toolu_01ZoUtX2IzGGfyNWadMrkiz8','','rtk git show no-such-rev','claude-opus-5-6',11,0,72000,0,0,'1.1.0');
INSERT INTO entries VALUES(1798908288400000,'laptop',0,'claude-code','/home/dev/shop','ls nope','ls','rewritten','derived','unchanged',72,72,21,21,0,1,1,16,16,0,0,0,0,0,0,'','',0,1,'e1aa2391-4334-4b29-88f9-b2ccc501f49a','toolu_01uPAvlfcvFJeYRMwI67tIkr','','rtk ls nope','claude-opus-5-6',10,0,73000,0,0,'1.1.0');
INSERT INTO entries VALUES(1798908288597000,'laptop',0,'claude-code','/home/dev/shop','python3 -c ''print(6*7)''','python','passthrough','derived','unchanged',2,2,1,1,0,1,0,0,0,0,0,0,0,0,0,'','',0,1,'e1aa2391-4334-4b29-88f9-b2ccc501f49a','toolu_01WuKT2cXZDoJEVU55kZ4Xrt','','','claude-opus-5-6',9,0,0,0,0,'1.1.0');
INSERT INTO entries VALUES(1798908288745000,'laptop',0,'claude-code','/home/dev/shop','rtk git status','git status','direct','estimated','rtk_baseline',387,47,140,17,123,1,1,97,12,85,85,0,0,0,0,'','',0,1,'e1aa2391-4334-4b29-88f9-b2ccc501f49a','toolu_01MlTyayPGMzoVAZEf3QAYxn','','','claude-opus-5-6',8,0,0,0,0,'1.1.0');
INSERT INTO entries VALUES(1798908288919000,'laptop',0,'claude-code','/home/dev/shop','rtk bypass ls','ls','bypassed','derived','unchanged',36,36,13,13,0,1,1,10,10,0,0,0,0,0,0,'','',0,1,'e1aa2391-4334-4b29-88f9-b2ccc501f49a','toolu_01VTE21pXztAyKtyu9bc4TYe','','','claude-opus-5-6',7,0,0,0,0,'1.1.0');
INSERT INTO entries VALUES(1798908289069000,'laptop',0,'claude-code','/home/dev/shop','git log --oneline -5','git log','rewritten','estimated','rtk_baseline',127,127,37,37,0,1,1,32,32,0,0,0,0,0,0,'','',0,1,'e1aa2391-4334-4b29-88f9-b2ccc501f49a','toolu_01xcoHjeKthBXurkDE8aqszt','','rtk git log --oneline -5','claude-opus-5-6',6,0,85000,0,0,'1.1.0');
INSERT INTO entries VALUES(1798908289073000,'laptop',0,'claude-code','/home/dev/shop','find . -name ''*.py''','find','rewritten','unproven','other_command',102,102,28,28,0,1,1,32,26,6,6,0,0,-6,0,'','',0,1,'e1aa2391-4334-4b29-88f9-b2ccc501f49a','toolu_01RIdUTD0oQidzQRjvR4gJfD','','rtk find . -name ''*.py''','claude-opus-5-6',6,0,94000,0,0,'1.1.0');
INSERT INTO entries VALUES(1798908289241000,'laptop',0,'claude-code','/home/dev/shop','git diff --stat > /tmp/stat.txt','git diff','passthrough','derived','unchanged',31,31,7,7,0,1,0,0,0,0,0,0,0,0,0,'','',0,1,'e1aa2391-4334-4b29-88f9-b2ccc501f49a','toolu_01NzAyVYkOxhyvdIhNle3stK','','','claude-opus-5-6',5,0,0,0,0,'1.1.0');
INSERT INTO entries VALUES(1798908289387000,'laptop',0,'claude-code','/home/dev/shop','echo $(git rev-parse --short HEAD)','echo','passthrough','derived','unchanged',7,7,4,4,0,1,0,0,0,0,0,0,0,0,0,'','',0,1,'e1aa2391-4334-4b29-88f9-b2ccc501f49a','toolu_01AwZDX9coIhHFFVEhBWJmME','','','claude-opus-5-6',4,0,0,0,0,'1.1.0');
INSERT INTO entries VALUES(1798908289516000,'laptop',0,'claude-code','/home/dev/shop','wc -l src/cart.py','wc','rewritten','estimated','rtk_baseline',15,3,4,1,3,1,1,4,1,3,3,0,0,0,0,'','',0,1,'e1aa2391-4334-4b29-88f9-b2ccc501f49a','toolu_01rpYFA03aM1xlPZHLQTeNtV','','rtk wc -l src/cart.py','claude-opus-5-6',3,0,64000,0,0,'1.1.0');
INSERT INTO entries VALUES(1798908289726000,'laptop',0,'claude-code','/home/dev/shop','git status','git status','rewritten','estimated','rtk_baseline',387,47,140,17,123,1,1,97,12,85,85,0,0,0,0,'','',0,1,'e1aa2391-4334-4b29-88f9-b2ccc501f49a','toolu_01YPIigdobdkkb7ApevnXQU6','','rtk git status','claude-opus-5-6',2,0,79000,0,0,'1.1.0');
INSERT INTO entries VALUES(1798908290039000,'laptop',0,'claude-code','/home/dev/shop','git log -3','git log','rewritten','estimated','log_format',523,291,133,74,59,1,1,80,73,7,7,0,0,51,0,'','',0,1,'e1aa2391-4334-4b29-88f9-b2ccc501f49a','toolu_01Gfvrn9lkcZQh0nsZMfe5dt','','rtk git log -3','claude-opus-5-6',2,0,111000,0,0,'1.1.0');
INSERT INTO entries VALUES(1798908290228000,'laptop',0,'claude-code','/home/dev/shop','ls src','ls','rewritten','derived','names_alone',88,158,29,89,-60,1,1,125,40,85,85,0,0,-103,0,'tiny','',0,1,'e1aa2391-4334-4b29-88f9-b2ccc501f49a','toolu_01F8gk6SvMje7MSLjuDx7GKD','','rtk ls src','claude-opus-5-6',1,0,70000,0,0,'1.1.0');
CREATE TABLE entry_hours (
	hour BIGINT NOT NULL, 
	host TEXT NOT NULL, 
	part BIGINT NOT NULL, 
	kinds TEXT NOT NULL, 
	ids TEXT NOT NULL, 
	words TEXT NOT NULL, 
	PRIMARY KEY (hour, host, part)
);
INSERT INTO entry_hours VALUES(499696,'laptop',0,replace('\nagent=claude-code\n\ncause=\n\nevidence=derived\n\nevidence=estimated\n\nevidence=unmeasured\n\nevidence=unproven\n\nhost=laptop\n\nmodel=claude-opus-5-6\n\noutcome=bypassed\n\noutcome=direct\n\noutcome=passthrough\n\noutcome=rewritten\n\nregression=\n\nregression=agent_limit\n\nregression=tiny\n\nstep=agent_limit\n\nstep=baseline\n','\n',char(10)),'1f49avfBP0kFlQslW1zEWWvcgohsuIaWIrgYFNkqQtSWwh2dib9xhfybfAmAinNwYr9nx5rkiz87tIkrZ4XrtQAYxnc4TYeaqszt4gJfDe3stKWJmMETeNtVnXQU6fe5dtx7GKD',replace('git status\ngit diff\ngit log\nls -la\nls tiny\ngrep -rn price src\nrg -n adjustment src\ncat data/orders.log\ncat readme.md\nls\npwd\ncd /home/dev/shop\ngit log | head -3\ngit show no-such-rev\nls nope\npython3 -c ''print(6*7)''\nrtk git status\nrtk bypass ls\ngit log --oneline -5\nfind . -name ''*.py''\ngit diff --stat > /tmp/stat.txt\necho $(git rev-parse --short head)\nwc -l src/cart.py\ngit log -3\nls src','\n',char(10)));
CREATE TABLE totals (
	cube BIGINT NOT NULL, 
	project TEXT NOT NULL, 
	family TEXT NOT NULL, 
	day TEXT NOT NULL, 
	host TEXT NOT NULL, 
	agent TEXT NOT NULL, 
	outcome TEXT NOT NULL, 
	cause TEXT NOT NULL, 
	evidence TEXT NOT NULL, 
	regression TEXT NOT NULL, 
	model TEXT NOT NULL, 
	entries BIGINT NOT NULL, 
	calls BIGINT NOT NULL, 
	observed BIGINT NOT NULL, 
	rtk_rows BIGINT NOT NULL, 
	before_bytes BIGINT NOT NULL, 
	after_bytes BIGINT NOT NULL, 
	before_tokens BIGINT NOT NULL, 
	after_tokens BIGINT NOT NULL, 
	claimed_tokens BIGINT NOT NULL, 
	headline_tokens BIGINT NOT NULL, 
	floored BIGINT NOT NULL, 
	agent_limit BIGINT NOT NULL, 
	baseline BIGINT NOT NULL, 
	going_back BIGINT NOT NULL, 
	inferred BIGINT NOT NULL, 
	tokens_estimated BIGINT NOT NULL, 
	rewrite_us BIGINT NOT NULL, 
	timed_rewrites BIGINT NOT NULL, 
	spilled BIGINT NOT NULL, 
	reopened BIGINT NOT NULL, 
	written_tokens BIGINT NOT NULL, 
	reread_tokens BIGINT NOT NULL, 
	PRIMARY KEY (cube, project, family, day, host, agent, outcome, cause, evidence, regression, model)
)
 WITHOUT ROWID

;
INSERT INTO totals VALUES(0,'','','','laptop','claude-code','bypassed','','derived','','claude-opus-5-6',1,1,1,1,36,36,13,13,0,0,0,0,0,0,0,0,0,0,0,0,0,0);
INSERT INTO totals VALUES(0,'','','','laptop','claude-code','direct','','estimated','','claude-opus-5-6',1,1,1,1,387,47,140,17,85,85,0,0,0,0,0,0,0,0,0,0,123,861);
INSERT INTO totals VALUES(0,'','','','laptop','claude-code','passthrough','','derived','','claude-opus-5-6',5,5,5,0,89,89,23,23,0,0,0,0,0,0,0,0,0,0,0,0,0,0);
INSERT INTO totals VALUES(0,'','','','laptop','claude-code','rewritten','','derived','','claude-opus-5-6',3,3,3,3,2340,2340,1037,1037,0,0,0,0,0,0,0,0,291000,3,1,0,0,0);
INSERT INTO totals VALUES(0,'','','','laptop','claude-code','rewritten','','derived','tiny','claude-opus-5-6',3,2,2,3,101,179,32,100,105,105,0,0,-125,0,0,0,135000,2,0,0,-68,-132);
INSERT INTO totals VALUES(0,'','','','laptop','claude-code','rewritten','','estimated','','claude-opus-5-6',10,10,10,10,8241,5693,2455,1617,416,416,0,0,221,0,0,0,892000,10,0,0,838,13075);
INSERT INTO totals VALUES(0,'','','','laptop','claude-code','rewritten','','estimated','agent_limit','claude-opus-5-6',2,2,2,2,4400,26582,1302,7864,56517,0,0,-62063,0,0,0,0,181000,2,0,0,-6562,-114769);
INSERT INTO totals VALUES(0,'','','','laptop','claude-code','rewritten','','unmeasured','','claude-opus-5-6',1,1,1,0,141,141,39,39,0,0,0,0,0,0,0,0,126000,1,0,0,0,0);
INSERT INTO totals VALUES(0,'','','','laptop','claude-code','rewritten','','unproven','','claude-opus-5-6',1,1,1,1,102,102,28,28,6,6,0,0,-6,0,0,0,94000,1,0,0,0,0);
INSERT INTO totals VALUES(1,'/home/dev/shop','','','laptop','claude-code','bypassed','','derived','','claude-opus-5-6',1,1,1,1,36,36,13,13,0,0,0,0,0,0,0,0,0,0,0,0,0,0);
INSERT INTO totals VALUES(1,'/home/dev/shop','','','laptop','claude-code','direct','','estimated','','claude-opus-5-6',1,1,1,1,387,47,140,17,85,85,0,0,0,0,0,0,0,0,0,0,123,861);
INSERT INTO totals VALUES(1,'/home/dev/shop','','','laptop','claude-code','passthrough','','derived','','claude-opus-5-6',5,5,5,0,89,89,23,23,0,0,0,0,0,0,0,0,0,0,0,0,0,0);
INSERT INTO totals VALUES(1,'/home/dev/shop','','','laptop','claude-code','rewritten','','derived','','claude-opus-5-6',3,3,3,3,2340,2340,1037,1037,0,0,0,0,0,0,0,0,291000,3,1,0,0,0);
INSERT INTO totals VALUES(1,'/home/dev/shop','','','laptop','claude-code','rewritten','','derived','tiny','claude-opus-5-6',3,2,2,3,101,179,32,100,105,105,0,0,-125,0,0,0,135000,2,0,0,-68,-132);
INSERT INTO totals VALUES(1,'/home/dev/shop','','','laptop','claude-code','rewritten','','estimated','','claude-opus-5-6',10,10,10,10,8241,5693,2455,1617,416,416,0,0,221,0,0,0,892000,10,0,0,838,13075);
INSERT INTO totals VALUES(1,'/home/dev/shop','','','laptop','claude-code','rewritten','','estimated','agent_limit','claude-opus-5-6',2,2,2,2,4400,26582,1302,7864,56517,0,0,-62063,0,0,0,0,181000,2,0,0,-6562,-114769);
INSERT INTO totals VALUES(1,'/home/dev/shop','','','laptop','claude-code','rewritten','','unmeasured','','claude-opus-5-6',1,1,1,0,141,141,39,39,0,0,0,0,0,0,0,0,126000,1,0,0,0,0);
INSERT INTO totals VALUES(1,'/home/dev/shop','','','laptop','claude-code','rewritten','','unproven','','claude-opus-5-6',1,1,1,1,102,102,28,28,6,6,0,0,-6,0,0,0,94000,1,0,0,0,0);
INSERT INTO totals VALUES(2,'','cat','','laptop','claude-code','rewritten','','derived','','claude-opus-5-6',2,2,2,2,2268,2268,1016,1016,0,0,0,0,0,0,0,0,218000,2,1,0,0,0);
INSERT INTO totals VALUES(2,'','cd','','laptop','claude-code','passthrough','','derived','','claude-opus-5-6',1,1,1,0,31,31,7,7,0,0,0,0,0,0,0,0,0,0,0,0,0,0);
INSERT INTO totals VALUES(2,'','echo','','laptop','claude-code','passthrough','','derived','','claude-opus-5-6',1,1,1,0,7,7,4,4,0,0,0,0,0,0,0,0,0,0,0,0,0,0);
INSERT INTO totals VALUES(2,'','find','','laptop','claude-code','rewritten','','unproven','','claude-opus-5-6',1,1,1,1,102,102,28,28,6,6,0,0,-6,0,0,0,94000,1,0,0,0,0);
INSERT INTO totals VALUES(2,'','git diff','','laptop','claude-code','passthrough','','derived','','claude-opus-5-6',1,1,1,0,31,31,7,7,0,0,0,0,0,0,0,0,0,0,0,0,0,0);
INSERT INTO totals VALUES(2,'','git diff','','laptop','claude-code','rewritten','','estimated','','claude-opus-5-6',1,1,1,1,4001,3849,1148,1104,38,38,0,0,0,0,0,0,100000,1,0,0,44,968);
INSERT INTO totals VALUES(2,'','git log','','laptop','claude-code','rewritten','','estimated','','claude-opus-5-6',3,3,3,3,2390,1386,616,359,30,30,0,0,221,0,0,0,335000,3,0,0,257,4217);
INSERT INTO totals VALUES(2,'','git log','','laptop','claude-code','rewritten','','unmeasured','','claude-opus-5-6',1,1,1,0,141,141,39,39,0,0,0,0,0,0,0,0,126000,1,0,0,0,0);
INSERT INTO totals VALUES(2,'','git show','','laptop','claude-code','rewritten','','estimated','','claude-opus-5-6',1,1,1,1,205,205,53,53,0,0,0,0,0,0,0,0,72000,1,0,0,0,0);
INSERT INTO totals VALUES(2,'','git status','','laptop','claude-code','direct','','estimated','','claude-opus-5-6',1,1,1,1,387,47,140,17,85,85,0,0,0,0,0,0,0,0,0,0,123,861);
INSERT INTO totals VALUES(2,'','git status','','laptop','claude-code','rewritten','','estimated','','claude-opus-5-6',3,3,3,3,1171,139,436,52,258,258,0,0,0,0,0,0,252000,3,0,0,384,4884);
INSERT INTO totals VALUES(2,'','grep','','laptop','claude-code','rewritten','','estimated','agent_limit','claude-opus-5-6',1,1,1,1,2200,13003,655,3870,30187,0,0,-32888,0,0,0,0,105000,1,0,0,-3215,-57870);
INSERT INTO totals VALUES(2,'','ls','','laptop','claude-code','bypassed','','derived','','claude-opus-5-6',1,1,1,1,36,36,13,13,0,0,0,0,0,0,0,0,0,0,0,0,0,0);
INSERT INTO totals VALUES(2,'','ls','','laptop','claude-code','rewritten','','derived','','claude-opus-5-6',1,1,1,1,72,72,21,21,0,0,0,0,0,0,0,0,73000,1,0,0,0,0);
INSERT INTO totals VALUES(2,'','ls','','laptop','claude-code','rewritten','','derived','tiny','claude-opus-5-6',3,2,2,3,101,179,32,100,105,105,0,0,-125,0,0,0,135000,2,0,0,-68,-132);
INSERT INTO totals VALUES(2,'','ls','','laptop','claude-code','rewritten','','estimated','','claude-opus-5-6',1,1,1,1,459,111,198,48,87,87,0,0,0,0,0,0,69000,1,0,0,150,3000);
INSERT INTO totals VALUES(2,'','pwd','','laptop','claude-code','passthrough','','derived','','claude-opus-5-6',1,1,1,0,18,18,4,4,0,0,0,0,0,0,0,0,0,0,0,0,0,0);
INSERT INTO totals VALUES(2,'','python','','laptop','claude-code','passthrough','','derived','','claude-opus-5-6',1,1,1,0,2,2,1,1,0,0,0,0,0,0,0,0,0,0,0,0,0,0);
INSERT INTO totals VALUES(2,'','rg','','laptop','claude-code','rewritten','','estimated','agent_limit','claude-opus-5-6',1,1,1,1,2200,13579,647,3994,26330,0,0,-29175,0,0,0,0,76000,1,0,0,-3347,-56899);
INSERT INTO totals VALUES(2,'','wc','','laptop','claude-code','rewritten','','estimated','','claude-opus-5-6',1,1,1,1,15,3,4,1,3,3,0,0,0,0,0,0,64000,1,0,0,3,6);
INSERT INTO totals VALUES(3,'/home/dev/shop','cat','','laptop','claude-code','rewritten','','derived','','claude-opus-5-6',2,2,2,2,2268,2268,1016,1016,0,0,0,0,0,0,0,0,218000,2,1,0,0,0);
INSERT INTO totals VALUES(3,'/home/dev/shop','cd','','laptop','claude-code','passthrough','','derived','','claude-opus-5-6',1,1,1,0,31,31,7,7,0,0,0,0,0,0,0,0,0,0,0,0,0,0);
INSERT INTO totals VALUES(3,'/home/dev/shop','echo','','laptop','claude-code','passthrough','','derived','','claude-opus-5-6',1,1,1,0,7,7,4,4,0,0,0,0,0,0,0,0,0,0,0,0,0,0);
INSERT INTO totals VALUES(3,'/home/dev/shop','find','','laptop','claude-code','rewritten','','unproven','','claude-opus-5-6',1,1,1,1,102,102,28,28,6,6,0,0,-6,0,0,0,94000,1,0,0,0,0);
INSERT INTO totals VALUES(3,'/home/dev/shop','git diff','','laptop','claude-code','passthrough','','derived','','claude-opus-5-6',1,1,1,0,31,31,7,7,0,0,0,0,0,0,0,0,0,0,0,0,0,0);
INSERT INTO totals VALUES(3,'/home/dev/shop','git diff','','laptop','claude-code','rewritten','','estimated','','claude-opus-5-6',1,1,1,1,4001,3849,1148,1104,38,38,0,0,0,0,0,0,100000,1,0,0,44,968);
INSERT INTO totals VALUES(3,'/home/dev/shop','git log','','laptop','claude-code','rewritten','','estimated','','claude-opus-5-6',3,3,3,3,2390,1386,616,359,30,30,0,0,221,0,0,0,335000,3,0,0,257,4217);
INSERT INTO totals VALUES(3,'/home/dev/shop','git log','','laptop','claude-code','rewritten','','unmeasured','','claude-opus-5-6',1,1,1,0,141,141,39,39,0,0,0,0,0,0,0,0,126000,1,0,0,0,0);
INSERT INTO totals VALUES(3,'/home/dev/shop','git show','','laptop','claude-code','rewritten','','estimated','','claude-opus-5-6',1,1,1,1,205,205,53,53,0,0,0,0,0,0,0,0,72000,1,0,0,0,0);
INSERT INTO totals VALUES(3,'/home/dev/shop','git status','','laptop','claude-code','direct','','estimated','','claude-opus-5-6',1,1,1,1,387,47,140,17,85,85,0,0,0,0,0,0,0,0,0,0,123,861);
INSERT INTO totals VALUES(3,'/home/dev/shop','git status','','laptop','claude-code','rewritten','','estimated','','claude-opus-5-6',3,3,3,3,1171,139,436,52,258,258,0,0,0,0,0,0,252000,3,0,0,384,4884);
INSERT INTO totals VALUES(3,'/home/dev/shop','grep','','laptop','claude-code','rewritten','','estimated','agent_limit','claude-opus-5-6',1,1,1,1,2200,13003,655,3870,30187,0,0,-32888,0,0,0,0,105000,1,0,0,-3215,-57870);
INSERT INTO totals VALUES(3,'/home/dev/shop','ls','','laptop','claude-code','bypassed','','derived','','claude-opus-5-6',1,1,1,1,36,36,13,13,0,0,0,0,0,0,0,0,0,0,0,0,0,0);
INSERT INTO totals VALUES(3,'/home/dev/shop','ls','','laptop','claude-code','rewritten','','derived','','claude-opus-5-6',1,1,1,1,72,72,21,21,0,0,0,0,0,0,0,0,73000,1,0,0,0,0);
INSERT INTO totals VALUES(3,'/home/dev/shop','ls','','laptop','claude-code','rewritten','','derived','tiny','claude-opus-5-6',3,2,2,3,101,179,32,100,105,105,0,0,-125,0,0,0,135000,2,0,0,-68,-132);
INSERT INTO totals VALUES(3,'/home/dev/shop','ls','','laptop','claude-code','rewritten','','estimated','','claude-opus-5-6',1,1,1,1,459,111,198,48,87,87,0,0,0,0,0,0,69000,1,0,0,150,3000);
INSERT INTO totals VALUES(3,'/home/dev/shop','pwd','','laptop','claude-code','passthrough','','derived','','claude-opus-5-6',1,1,1,0,18,18,4,4,0,0,0,0,0,0,0,0,0,0,0,0,0,0);
INSERT INTO totals VALUES(3,'/home/dev/shop','python','','laptop','claude-code','passthrough','','derived','','claude-opus-5-6',1,1,1,0,2,2,1,1,0,0,0,0,0,0,0,0,0,0,0,0,0,0);
INSERT INTO totals VALUES(3,'/home/dev/shop','rg','','laptop','claude-code','rewritten','','estimated','agent_limit','claude-opus-5-6',1,1,1,1,2200,13579,647,3994,26330,0,0,-29175,0,0,0,0,76000,1,0,0,-3347,-56899);
INSERT INTO totals VALUES(3,'/home/dev/shop','wc','','laptop','claude-code','rewritten','','estimated','','claude-opus-5-6',1,1,1,1,15,3,4,1,3,3,0,0,0,0,0,0,64000,1,0,0,3,6);
INSERT INTO totals VALUES(4,'','','2027-01-02','laptop','claude-code','bypassed','','derived','','claude-opus-5-6',1,1,1,1,36,36,13,13,0,0,0,0,0,0,0,0,0,0,0,0,0,0);
INSERT INTO totals VALUES(4,'','','2027-01-02','laptop','claude-code','direct','','estimated','','claude-opus-5-6',1,1,1,1,387,47,140,17,85,85,0,0,0,0,0,0,0,0,0,0,123,861);
INSERT INTO totals VALUES(4,'','','2027-01-02','laptop','claude-code','passthrough','','derived','','claude-opus-5-6',5,5,5,0,89,89,23,23,0,0,0,0,0,0,0,0,0,0,0,0,0,0);
INSERT INTO totals VALUES(4,'','','2027-01-02','laptop','claude-code','rewritten','','derived','','claude-opus-5-6',3,3,3,3,2340,2340,1037,1037,0,0,0,0,0,0,0,0,291000,3,1,0,0,0);
INSERT INTO totals VALUES(4,'','','2027-01-02','laptop','claude-code','rewritten','','derived','tiny','claude-opus-5-6',3,2,2,3,101,179,32,100,105,105,0,0,-125,0,0,0,135000,2,0,0,-68,-132);
INSERT INTO totals VALUES(4,'','','2027-01-02','laptop','claude-code','rewritten','','estimated','','claude-opus-5-6',10,10,10,10,8241,5693,2455,1617,416,416,0,0,221,0,0,0,892000,10,0,0,838,13075);
INSERT INTO totals VALUES(4,'','','2027-01-02','laptop','claude-code','rewritten','','estimated','agent_limit','claude-opus-5-6',2,2,2,2,4400,26582,1302,7864,56517,0,0,-62063,0,0,0,0,181000,2,0,0,-6562,-114769);
INSERT INTO totals VALUES(4,'','','2027-01-02','laptop','claude-code','rewritten','','unmeasured','','claude-opus-5-6',1,1,1,0,141,141,39,39,0,0,0,0,0,0,0,0,126000,1,0,0,0,0);
INSERT INTO totals VALUES(4,'','','2027-01-02','laptop','claude-code','rewritten','','unproven','','claude-opus-5-6',1,1,1,1,102,102,28,28,6,6,0,0,-6,0,0,0,94000,1,0,0,0,0);
INSERT INTO totals VALUES(5,'/home/dev/shop','','2027-01-02','laptop','claude-code','bypassed','','derived','','claude-opus-5-6',1,1,1,1,36,36,13,13,0,0,0,0,0,0,0,0,0,0,0,0,0,0);
INSERT INTO totals VALUES(5,'/home/dev/shop','','2027-01-02','laptop','claude-code','direct','','estimated','','claude-opus-5-6',1,1,1,1,387,47,140,17,85,85,0,0,0,0,0,0,0,0,0,0,123,861);
INSERT INTO totals VALUES(5,'/home/dev/shop','','2027-01-02','laptop','claude-code','passthrough','','derived','','claude-opus-5-6',5,5,5,0,89,89,23,23,0,0,0,0,0,0,0,0,0,0,0,0,0,0);
INSERT INTO totals VALUES(5,'/home/dev/shop','','2027-01-02','laptop','claude-code','rewritten','','derived','','claude-opus-5-6',3,3,3,3,2340,2340,1037,1037,0,0,0,0,0,0,0,0,291000,3,1,0,0,0);
INSERT INTO totals VALUES(5,'/home/dev/shop','','2027-01-02','laptop','claude-code','rewritten','','derived','tiny','claude-opus-5-6',3,2,2,3,101,179,32,100,105,105,0,0,-125,0,0,0,135000,2,0,0,-68,-132);
INSERT INTO totals VALUES(5,'/home/dev/shop','','2027-01-02','laptop','claude-code','rewritten','','estimated','','claude-opus-5-6',10,10,10,10,8241,5693,2455,1617,416,416,0,0,221,0,0,0,892000,10,0,0,838,13075);
INSERT INTO totals VALUES(5,'/home/dev/shop','','2027-01-02','laptop','claude-code','rewritten','','estimated','agent_limit','claude-opus-5-6',2,2,2,2,4400,26582,1302,7864,56517,0,0,-62063,0,0,0,0,181000,2,0,0,-6562,-114769);
INSERT INTO totals VALUES(5,'/home/dev/shop','','2027-01-02','laptop','claude-code','rewritten','','unmeasured','','claude-opus-5-6',1,1,1,0,141,141,39,39,0,0,0,0,0,0,0,0,126000,1,0,0,0,0);
INSERT INTO totals VALUES(5,'/home/dev/shop','','2027-01-02','laptop','claude-code','rewritten','','unproven','','claude-opus-5-6',1,1,1,1,102,102,28,28,6,6,0,0,-6,0,0,0,94000,1,0,0,0,0);
INSERT INTO totals VALUES(6,'','cat','2027-01-02','laptop','claude-code','rewritten','','derived','','claude-opus-5-6',2,2,2,2,2268,2268,1016,1016,0,0,0,0,0,0,0,0,218000,2,1,0,0,0);
INSERT INTO totals VALUES(6,'','cd','2027-01-02','laptop','claude-code','passthrough','','derived','','claude-opus-5-6',1,1,1,0,31,31,7,7,0,0,0,0,0,0,0,0,0,0,0,0,0,0);
INSERT INTO totals VALUES(6,'','echo','2027-01-02','laptop','claude-code','passthrough','','derived','','claude-opus-5-6',1,1,1,0,7,7,4,4,0,0,0,0,0,0,0,0,0,0,0,0,0,0);
INSERT INTO totals VALUES(6,'','find','2027-01-02','laptop','claude-code','rewritten','','unproven','','claude-opus-5-6',1,1,1,1,102,102,28,28,6,6,0,0,-6,0,0,0,94000,1,0,0,0,0);
INSERT INTO totals VALUES(6,'','git diff','2027-01-02','laptop','claude-code','passthrough','','derived','','claude-opus-5-6',1,1,1,0,31,31,7,7,0,0,0,0,0,0,0,0,0,0,0,0,0,0);
INSERT INTO totals VALUES(6,'','git diff','2027-01-02','laptop','claude-code','rewritten','','estimated','','claude-opus-5-6',1,1,1,1,4001,3849,1148,1104,38,38,0,0,0,0,0,0,100000,1,0,0,44,968);
INSERT INTO totals VALUES(6,'','git log','2027-01-02','laptop','claude-code','rewritten','','estimated','','claude-opus-5-6',3,3,3,3,2390,1386,616,359,30,30,0,0,221,0,0,0,335000,3,0,0,257,4217);
INSERT INTO totals VALUES(6,'','git log','2027-01-02','laptop','claude-code','rewritten','','unmeasured','','claude-opus-5-6',1,1,1,0,141,141,39,39,0,0,0,0,0,0,0,0,126000,1,0,0,0,0);
INSERT INTO totals VALUES(6,'','git show','2027-01-02','laptop','claude-code','rewritten','','estimated','','claude-opus-5-6',1,1,1,1,205,205,53,53,0,0,0,0,0,0,0,0,72000,1,0,0,0,0);
INSERT INTO totals VALUES(6,'','git status','2027-01-02','laptop','claude-code','direct','','estimated','','claude-opus-5-6',1,1,1,1,387,47,140,17,85,85,0,0,0,0,0,0,0,0,0,0,123,861);
INSERT INTO totals VALUES(6,'','git status','2027-01-02','laptop','claude-code','rewritten','','estimated','','claude-opus-5-6',3,3,3,3,1171,139,436,52,258,258,0,0,0,0,0,0,252000,3,0,0,384,4884);
INSERT INTO totals VALUES(6,'','grep','2027-01-02','laptop','claude-code','rewritten','','estimated','agent_limit','claude-opus-5-6',1,1,1,1,2200,13003,655,3870,30187,0,0,-32888,0,0,0,0,105000,1,0,0,-3215,-57870);
INSERT INTO totals VALUES(6,'','ls','2027-01-02','laptop','claude-code','bypassed','','derived','','claude-opus-5-6',1,1,1,1,36,36,13,13,0,0,0,0,0,0,0,0,0,0,0,0,0,0);
INSERT INTO totals VALUES(6,'','ls','2027-01-02','laptop','claude-code','rewritten','','derived','','claude-opus-5-6',1,1,1,1,72,72,21,21,0,0,0,0,0,0,0,0,73000,1,0,0,0,0);
INSERT INTO totals VALUES(6,'','ls','2027-01-02','laptop','claude-code','rewritten','','derived','tiny','claude-opus-5-6',3,2,2,3,101,179,32,100,105,105,0,0,-125,0,0,0,135000,2,0,0,-68,-132);
INSERT INTO totals VALUES(6,'','ls','2027-01-02','laptop','claude-code','rewritten','','estimated','','claude-opus-5-6',1,1,1,1,459,111,198,48,87,87,0,0,0,0,0,0,69000,1,0,0,150,3000);
INSERT INTO totals VALUES(6,'','pwd','2027-01-02','laptop','claude-code','passthrough','','derived','','claude-opus-5-6',1,1,1,0,18,18,4,4,0,0,0,0,0,0,0,0,0,0,0,0,0,0);
INSERT INTO totals VALUES(6,'','python','2027-01-02','laptop','claude-code','passthrough','','derived','','claude-opus-5-6',1,1,1,0,2,2,1,1,0,0,0,0,0,0,0,0,0,0,0,0,0,0);
INSERT INTO totals VALUES(6,'','rg','2027-01-02','laptop','claude-code','rewritten','','estimated','agent_limit','claude-opus-5-6',1,1,1,1,2200,13579,647,3994,26330,0,0,-29175,0,0,0,0,76000,1,0,0,-3347,-56899);
INSERT INTO totals VALUES(6,'','wc','2027-01-02','laptop','claude-code','rewritten','','estimated','','claude-opus-5-6',1,1,1,1,15,3,4,1,3,3,0,0,0,0,0,0,64000,1,0,0,3,6);
INSERT INTO totals VALUES(7,'/home/dev/shop','cat','2027-01-02','laptop','claude-code','rewritten','','derived','','claude-opus-5-6',2,2,2,2,2268,2268,1016,1016,0,0,0,0,0,0,0,0,218000,2,1,0,0,0);
INSERT INTO totals VALUES(7,'/home/dev/shop','cd','2027-01-02','laptop','claude-code','passthrough','','derived','','claude-opus-5-6',1,1,1,0,31,31,7,7,0,0,0,0,0,0,0,0,0,0,0,0,0,0);
INSERT INTO totals VALUES(7,'/home/dev/shop','echo','2027-01-02','laptop','claude-code','passthrough','','derived','','claude-opus-5-6',1,1,1,0,7,7,4,4,0,0,0,0,0,0,0,0,0,0,0,0,0,0);
INSERT INTO totals VALUES(7,'/home/dev/shop','find','2027-01-02','laptop','claude-code','rewritten','','unproven','','claude-opus-5-6',1,1,1,1,102,102,28,28,6,6,0,0,-6,0,0,0,94000,1,0,0,0,0);
INSERT INTO totals VALUES(7,'/home/dev/shop','git diff','2027-01-02','laptop','claude-code','passthrough','','derived','','claude-opus-5-6',1,1,1,0,31,31,7,7,0,0,0,0,0,0,0,0,0,0,0,0,0,0);
INSERT INTO totals VALUES(7,'/home/dev/shop','git diff','2027-01-02','laptop','claude-code','rewritten','','estimated','','claude-opus-5-6',1,1,1,1,4001,3849,1148,1104,38,38,0,0,0,0,0,0,100000,1,0,0,44,968);
INSERT INTO totals VALUES(7,'/home/dev/shop','git log','2027-01-02','laptop','claude-code','rewritten','','estimated','','claude-opus-5-6',3,3,3,3,2390,1386,616,359,30,30,0,0,221,0,0,0,335000,3,0,0,257,4217);
INSERT INTO totals VALUES(7,'/home/dev/shop','git log','2027-01-02','laptop','claude-code','rewritten','','unmeasured','','claude-opus-5-6',1,1,1,0,141,141,39,39,0,0,0,0,0,0,0,0,126000,1,0,0,0,0);
INSERT INTO totals VALUES(7,'/home/dev/shop','git show','2027-01-02','laptop','claude-code','rewritten','','estimated','','claude-opus-5-6',1,1,1,1,205,205,53,53,0,0,0,0,0,0,0,0,72000,1,0,0,0,0);
INSERT INTO totals VALUES(7,'/home/dev/shop','git status','2027-01-02','laptop','claude-code','direct','','estimated','','claude-opus-5-6',1,1,1,1,387,47,140,17,85,85,0,0,0,0,0,0,0,0,0,0,123,861);
INSERT INTO totals VALUES(7,'/home/dev/shop','git status','2027-01-02','laptop','claude-code','rewritten','','estimated','','claude-opus-5-6',3,3,3,3,1171,139,436,52,258,258,0,0,0,0,0,0,252000,3,0,0,384,4884);
INSERT INTO totals VALUES(7,'/home/dev/shop','grep','2027-01-02','laptop','claude-code','rewritten','','estimated','agent_limit','claude-opus-5-6',1,1,1,1,2200,13003,655,3870,30187,0,0,-32888,0,0,0,0,105000,1,0,0,-3215,-57870);
INSERT INTO totals VALUES(7,'/home/dev/shop','ls','2027-01-02','laptop','claude-code','bypassed','','derived','','claude-opus-5-6',1,1,1,1,36,36,13,13,0,0,0,0,0,0,0,0,0,0,0,0,0,0);
INSERT INTO totals VALUES(7,'/home/dev/shop','ls','2027-01-02','laptop','claude-code','rewritten','','derived','','claude-opus-5-6',1,1,1,1,72,72,21,21,0,0,0,0,0,0,0,0,73000,1,0,0,0,0);
INSERT INTO totals VALUES(7,'/home/dev/shop','ls','2027-01-02','laptop','claude-code','rewritten','','derived','tiny','claude-opus-5-6',3,2,2,3,101,179,32,100,105,105,0,0,-125,0,0,0,135000,2,0,0,-68,-132);
INSERT INTO totals VALUES(7,'/home/dev/shop','ls','2027-01-02','laptop','claude-code','rewritten','','estimated','','claude-opus-5-6',1,1,1,1,459,111,198,48,87,87,0,0,0,0,0,0,69000,1,0,0,150,3000);
INSERT INTO totals VALUES(7,'/home/dev/shop','pwd','2027-01-02','laptop','claude-code','passthrough','','derived','','claude-opus-5-6',1,1,1,0,18,18,4,4,0,0,0,0,0,0,0,0,0,0,0,0,0,0);
INSERT INTO totals VALUES(7,'/home/dev/shop','python','2027-01-02','laptop','claude-code','passthrough','','derived','','claude-opus-5-6',1,1,1,0,2,2,1,1,0,0,0,0,0,0,0,0,0,0,0,0,0,0);
INSERT INTO totals VALUES(7,'/home/dev/shop','rg','2027-01-02','laptop','claude-code','rewritten','','estimated','agent_limit','claude-opus-5-6',1,1,1,1,2200,13579,647,3994,26330,0,0,-29175,0,0,0,0,76000,1,0,0,-3347,-56899);
INSERT INTO totals VALUES(7,'/home/dev/shop','wc','2027-01-02','laptop','claude-code','rewritten','','estimated','','claude-opus-5-6',1,1,1,1,15,3,4,1,3,3,0,0,0,0,0,0,64000,1,0,0,3,6);
CREATE TABLE usage (
	time_us BIGINT NOT NULL, 
	host TEXT NOT NULL, 
	agent TEXT NOT NULL, 
	project TEXT NOT NULL, 
	model TEXT NOT NULL, 
	responses BIGINT NOT NULL, 
	input_tokens BIGINT NOT NULL, 
	cache_write_tokens BIGINT NOT NULL, 
	cache_read_tokens BIGINT NOT NULL, 
	output_tokens BIGINT NOT NULL, 
	PRIMARY KEY (time_us, host, agent, project, model)
)
 WITHOUT ROWID

;
INSERT INTO usage VALUES(1798907400000000,'laptop','claude-code','/home/dev/shop','claude-opus-5-6',28,134,45676,625479,5170);
CREATE TABLE usage_totals (
	day TEXT NOT NULL, 
	host TEXT NOT NULL, 
	agent TEXT NOT NULL, 
	project TEXT NOT NULL, 
	model TEXT NOT NULL, 
	responses BIGINT NOT NULL, 
	input_tokens BIGINT NOT NULL, 
	cache_write_tokens BIGINT NOT NULL, 
	cache_read_tokens BIGINT NOT NULL, 
	output_tokens BIGINT NOT NULL, 
	PRIMARY KEY (day, host, agent, project, model)
)
 WITHOUT ROWID

;
INSERT INTO usage_totals VALUES('2027-01-02','laptop','claude-code','/home/dev/shop','claude-opus-5-6',28,134,45676,625479,5170);
CREATE TABLE partitions (
	host TEXT NOT NULL, 
	day BIGINT NOT NULL, 
	digest TEXT NOT NULL, 
	received BIGINT NOT NULL, 
	PRIMARY KEY (host, day)
);
INSERT INTO partitions VALUES('laptop',20820,'',0);
CREATE TABLE forgotten (
	kind TEXT NOT NULL, 
	name TEXT NOT NULL, 
	PRIMARY KEY (kind, name)
);
CREATE TABLE tokens (
	host TEXT NOT NULL, 
	digest TEXT NOT NULL, 
	created_us BIGINT NOT NULL, 
	used_us BIGINT NOT NULL, 
	PRIMARY KEY (host)
);
CREATE TABLE receipts (
	host TEXT NOT NULL, 
	day BIGINT NOT NULL, 
	sender TEXT NOT NULL, 
	records BIGINT NOT NULL, 
	PRIMARY KEY (host, day)
);
CREATE TABLE pending_parts (
	host TEXT NOT NULL, 
	part BIGINT NOT NULL, 
	version TEXT NOT NULL, 
	body TEXT NOT NULL, 
	PRIMARY KEY (host, part)
);
CREATE INDEX facts_time ON facts (kind, host, time_us);
CREATE INDEX facts_thread ON facts (thread);
CREATE INDEX entries_family ON entries (family, time_us, host, seq, saved_tokens, after_tokens);
CREATE INDEX entries_project ON entries (project, time_us, host, seq, saved_tokens, after_tokens);
CREATE INDEX entries_saved ON entries (saved_tokens);
CREATE INDEX entries_after ON entries (after_tokens);
CREATE INDEX entries_faults ON entries (time_us) WHERE cause <> '';
COMMIT;
